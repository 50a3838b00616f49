CREATE TABLE `experiments` (
	`id` text PRIMARY KEY NOT NULL,
	`session` text NOT NULL,
	`round` text NOT NULL,
	`at` integer NOT NULL,
	`experiment` text NOT NULL
);
--> statement-breakpoint
CREATE INDEX `experiments_by_round` ON `experiments` (`round`);--> statement-breakpoint
CREATE INDEX `experiments_by_session` ON `experiments` (`session`);