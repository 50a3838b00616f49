CREATE TABLE `backlog` (
	`evidence` integer NOT NULL,
	`session` text NOT NULL,
	`at` integer NOT NULL,
	PRIMARY KEY(`evidence`, `session`)
);
--> statement-breakpoint
CREATE INDEX `backlog_by_session` ON `backlog` (`session`,`evidence`);--> statement-breakpoint
CREATE INDEX `backlog_by_time` ON `backlog` (`at`);--> statement-breakpoint
CREATE TABLE `withheld` (
	`name` text PRIMARY KEY NOT NULL,
	`until` integer,
	`exclusion` text,
	`sweep_from` integer
);
--> statement-breakpoint
CREATE INDEX `withheld_to_sweep` ON `withheld` (`sweep_from`);