CREATE TABLE `learned_prices` (
	`session` text NOT NULL,
	`model` text NOT NULL,
	`at` integer NOT NULL,
	`pricing` text,
	PRIMARY KEY(`session`, `model`)
);
--> statement-breakpoint
DROP INDEX `sessions_listed`;--> statement-breakpoint
ALTER TABLE `sessions` ADD `estimated` integer DEFAULT 0 NOT NULL;--> statement-breakpoint
CREATE INDEX `sessions_listed` ON `sessions` (`project`,`harness`,`ended_at`,`started_at`,`has_work`,`round_count`,`tokens`,`cost`,`unpriced`,`undercounted`,`estimated`,`searched`,`id`);--> statement-breakpoint
ALTER TABLE `rounds` ADD `estimated` integer DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE `spending` ADD `estimated` integer DEFAULT 0 NOT NULL;