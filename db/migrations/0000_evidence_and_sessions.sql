CREATE TABLE `chunks` (
	`id` integer PRIMARY KEY NOT NULL,
	`hash` blob NOT NULL,
	`deflated` blob NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `chunks_hash_unique` ON `chunks` (`hash`);--> statement-breakpoint
CREATE TABLE `counters` (
	`name` text PRIMARY KEY NOT NULL,
	`value` integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE `evidence` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`digest` blob NOT NULL,
	`channel` text NOT NULL,
	`received_at` integer NOT NULL,
	`run` text,
	`meta` text NOT NULL,
	`body` text NOT NULL,
	`reply` text
);
--> statement-breakpoint
CREATE UNIQUE INDEX `evidence_digest_unique` ON `evidence` (`digest`);--> statement-breakpoint
CREATE INDEX `evidence_by_run` ON `evidence` (`run`);--> statement-breakpoint
CREATE INDEX `evidence_by_channel` ON `evidence` (`channel`,`received_at`);--> statement-breakpoint
CREATE TABLE `facts` (
	`session` text NOT NULL,
	`evidence` integer NOT NULL,
	`deflated` blob NOT NULL,
	PRIMARY KEY(`session`, `evidence`)
);
--> statement-breakpoint
CREATE INDEX `facts_by_evidence` ON `facts` (`evidence`);--> statement-breakpoint
CREATE TABLE `files` (
	`path` text PRIMARY KEY NOT NULL,
	`offset` integer NOT NULL,
	`lines` integer NOT NULL,
	`stamp` text NOT NULL,
	`fingerprint` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `problems` (
	`id` integer PRIMARY KEY NOT NULL,
	`evidence` integer NOT NULL,
	`message` text NOT NULL
);
--> statement-breakpoint
CREATE INDEX `problems_by_evidence` ON `problems` (`evidence`);--> statement-breakpoint
CREATE TABLE `retries` (
	`session` text NOT NULL,
	`id` text NOT NULL,
	`round` text NOT NULL,
	PRIMARY KEY(`session`, `id`)
);
--> statement-breakpoint
CREATE INDEX `retries_by_id` ON `retries` (`id`);--> statement-breakpoint
CREATE TABLE `rounds` (
	`session` text NOT NULL,
	`id` text NOT NULL,
	`position` integer NOT NULL,
	`revision` integer NOT NULL,
	`claim` integer NOT NULL,
	`usage` text NOT NULL,
	`cost` real,
	`digest` text NOT NULL,
	`round` text NOT NULL,
	PRIMARY KEY(`session`, `id`)
);
--> statement-breakpoint
CREATE INDEX `rounds_by_id` ON `rounds` (`id`);--> statement-breakpoint
CREATE TABLE `sessions` (
	`id` text PRIMARY KEY NOT NULL,
	`ended_at` integer NOT NULL,
	`revision` integer NOT NULL,
	`summary` text NOT NULL,
	`turns` text NOT NULL,
	`threads` text NOT NULL
);
--> statement-breakpoint
CREATE INDEX `sessions_by_end` ON `sessions` (`ended_at`);--> statement-breakpoint
CREATE INDEX `sessions_by_revision` ON `sessions` (`revision`);--> statement-breakpoint
CREATE TABLE `stale` (
	`session` text PRIMARY KEY NOT NULL,
	`evidence` integer NOT NULL
);
