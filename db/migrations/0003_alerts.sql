CREATE TABLE `alerts` (
	`id` text PRIMARY KEY NOT NULL,
	`session` text NOT NULL,
	`kind` text NOT NULL,
	`at` integer NOT NULL,
	`alert` text NOT NULL
);
--> statement-breakpoint
CREATE INDEX `alerts_by_session` ON `alerts` (`session`);--> statement-breakpoint
CREATE INDEX `alerts_by_kind` ON `alerts` (`kind`,`at`);--> statement-breakpoint
CREATE TABLE `silenced` (
	`name` text PRIMARY KEY NOT NULL
);
