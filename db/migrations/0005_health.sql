CREATE TABLE `eval_runs` (
	`id` integer PRIMARY KEY NOT NULL,
	`project` text NOT NULL,
	`run` text NOT NULL
);
--> statement-breakpoint
CREATE INDEX `eval_runs_by_project` ON `eval_runs` (`project`,`id`);--> statement-breakpoint
CREATE TABLE `scans` (
	`id` integer PRIMARY KEY NOT NULL,
	`project` text NOT NULL,
	`since` integer NOT NULL,
	`scan` text NOT NULL
);
--> statement-breakpoint
CREATE INDEX `scans_by_project` ON `scans` (`project`,`id`);--> statement-breakpoint
CREATE TABLE `session_health` (
	`session` text PRIMARY KEY NOT NULL,
	`revision` integer NOT NULL,
	`health` text NOT NULL
);
