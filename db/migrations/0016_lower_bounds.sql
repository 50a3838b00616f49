DROP INDEX `sessions_listed`;--> statement-breakpoint
ALTER TABLE `sessions` ADD `undercounted` integer DEFAULT 0 NOT NULL;--> statement-breakpoint
CREATE INDEX `sessions_listed` ON `sessions` (`project`,`harness`,`ended_at`,`started_at`,`has_work`,`round_count`,`tokens`,`cost`,`unpriced`,`undercounted`,`searched`,`id`);--> statement-breakpoint
ALTER TABLE `rounds` ADD `undercounted` integer DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE `spending` ADD `undercounted` integer DEFAULT 0 NOT NULL;