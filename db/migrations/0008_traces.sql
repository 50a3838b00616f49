CREATE TABLE `traces` (
	`trace` text NOT NULL,
	`evidence` integer NOT NULL,
	`name` text,
	`title` text NOT NULL,
	`service` text NOT NULL,
	`started_at` integer NOT NULL,
	`ended_at` integer NOT NULL,
	`spans` integer NOT NULL,
	PRIMARY KEY(`trace`, `evidence`)
);
--> statement-breakpoint
CREATE INDEX `traces_by_evidence` ON `traces` (`evidence`);