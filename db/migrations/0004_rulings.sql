CREATE TABLE `rulings` (
	`session` text NOT NULL,
	`step` text NOT NULL,
	`is_turn` integer NOT NULL,
	`at` integer NOT NULL,
	`name` text NOT NULL,
	`path` text,
	`effect` text NOT NULL,
	`ruling` text NOT NULL
);
--> statement-breakpoint
CREATE INDEX `rulings_by_step` ON `rulings` (`session`,`step`);--> statement-breakpoint
CREATE INDEX `rulings_by_name` ON `rulings` (`name`,`at`);