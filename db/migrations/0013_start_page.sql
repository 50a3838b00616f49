CREATE TABLE `spending` (
	`session` text NOT NULL,
	`slot` integer NOT NULL,
	`requests` integer NOT NULL,
	`tokens` integer NOT NULL,
	`cost` real NOT NULL,
	`unpriced` integer NOT NULL,
	PRIMARY KEY(`session`, `slot`)
);
--> statement-breakpoint
ALTER TABLE `rounds` ADD `started_at` integer DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE `rounds` ADD `denials` text;--> statement-breakpoint
CREATE INDEX `rounds_with_denials` ON `rounds` (`started_at`) WHERE denials is not null;--> statement-breakpoint
CREATE INDEX `sessions_with_gaps` ON `sessions` (`ended_at`) WHERE summary -> 'gaps' is not null;