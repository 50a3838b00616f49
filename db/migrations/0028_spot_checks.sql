ALTER TABLE `unreviewed` ADD `check_from` integer;--> statement-breakpoint
ALTER TABLE `unreviewed` ADD `check_at` integer;