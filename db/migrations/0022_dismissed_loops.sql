ALTER TABLE `silenced` ADD `session` text;--> statement-breakpoint
ALTER TABLE `silenced` ADD `rounds` text;--> statement-breakpoint
UPDATE `silenced` SET `session` = `alerts`.`session`, `rounds` = `alerts`.`alert` -> 'rounds' FROM `alerts`
WHERE `alerts`.`id` = `silenced`.`name` AND `alerts`.`alert` ->> 'family' = 'loop' AND `alerts`.`alert` ->> 'level' = 'alert';
