CREATE TABLE `prompt_texts` (
	`id` integer PRIMARY KEY NOT NULL,
	`text` text NOT NULL
);
--> statement-breakpoint
DROP INDEX `sessions_listed`;--> statement-breakpoint
ALTER TABLE `sessions` ADD `branch` text;--> statement-breakpoint
ALTER TABLE `sessions` ADD `files` integer DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE `sessions` ADD `notable` text DEFAULT '' NOT NULL;--> statement-breakpoint
CREATE INDEX `sessions_by_branch` ON `sessions` (`branch`,`project`,`ended_at`) WHERE branch is not null;--> statement-breakpoint
CREATE INDEX `sessions_listed` ON `sessions` (`project`,`harness`,`ended_at`,`started_at`,`has_work`,`round_count`,`tokens`,`cost`,`unpriced`,`undercounted`,`estimated`,`branch`,`files`,`notable`,`searched`,`id`);