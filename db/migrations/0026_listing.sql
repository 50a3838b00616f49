ALTER TABLE `backlog` ADD `to_list` integer DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE `backlog` ADD `is_free` integer DEFAULT true NOT NULL;--> statement-breakpoint
ALTER TABLE `backlog` ADD `is_read` integer DEFAULT false NOT NULL;--> statement-breakpoint
CREATE INDEX `backlog_in_order` ON `backlog` (`is_free`,`to_list`,`at`);