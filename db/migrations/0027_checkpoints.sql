CREATE TABLE `checkpoints` (
	`session` text NOT NULL,
	`position` integer NOT NULL,
	`evidence` integer NOT NULL,
	`checksum` integer NOT NULL,
	`names` blob NOT NULL,
	`packed` blob NOT NULL,
	PRIMARY KEY(`session`, `position`)
);
--> statement-breakpoint
CREATE TABLE `turns` (
	`session` text NOT NULL,
	`position` integer NOT NULL,
	`turn` text NOT NULL,
	PRIMARY KEY(`session`, `position`)
);
--> statement-breakpoint
CREATE TABLE `unreviewed` (
	`session` text PRIMARY KEY NOT NULL,
	`rounds` integer NOT NULL,
	`due_at` integer NOT NULL
);
--> statement-breakpoint
CREATE INDEX `rounds_in_order` ON `rounds` (`session`,`position`);--> statement-breakpoint
ALTER TABLE `sessions` DROP COLUMN `turns`;