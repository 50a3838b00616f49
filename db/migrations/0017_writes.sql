CREATE TABLE `writes` (
	`session` text NOT NULL,
	`id` text NOT NULL,
	`kind` text NOT NULL,
	`name` text NOT NULL,
	`write` text NOT NULL,
	PRIMARY KEY(`session`, `id`)
);
--> statement-breakpoint
CREATE INDEX `writes_by_name` ON `writes` (`kind`,`name`);