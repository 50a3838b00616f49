CREATE TABLE `backends` (
	`id` text PRIMARY KEY NOT NULL,
	`since` integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE `forwarded` (
	`backend` text NOT NULL,
	`session` text NOT NULL,
	`spans` text NOT NULL,
	`revision` integer NOT NULL,
	PRIMARY KEY(`backend`, `session`)
);
--> statement-breakpoint
CREATE TABLE `identity` (
	`id` text PRIMARY KEY NOT NULL
);
