ALTER TABLE `sessions` ADD `project` text;--> statement-breakpoint
ALTER TABLE `sessions` ADD `harness` text DEFAULT '' NOT NULL;--> statement-breakpoint
ALTER TABLE `sessions` ADD `started_at` integer DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE `sessions` ADD `searched` text DEFAULT '' NOT NULL;--> statement-breakpoint
ALTER TABLE `sessions` ADD `has_work` integer DEFAULT true NOT NULL;--> statement-breakpoint
ALTER TABLE `sessions` ADD `round_count` integer DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE `sessions` ADD `tokens` integer DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE `sessions` ADD `cost` real;--> statement-breakpoint
ALTER TABLE `sessions` ADD `unpriced` integer DEFAULT 0 NOT NULL;--> statement-breakpoint
CREATE INDEX `sessions_listed` ON `sessions` (`project`,`harness`,`ended_at`,`started_at`,`has_work`,`round_count`,`tokens`,`cost`,`unpriced`,`searched`,`id`);