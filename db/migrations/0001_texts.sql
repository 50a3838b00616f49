CREATE TABLE `text_uses` (
	`text` integer NOT NULL,
	`session` text NOT NULL,
	`kind` text NOT NULL,
	`evidence` integer NOT NULL,
	`fact` integer NOT NULL,
	PRIMARY KEY(`text`, `session`, `kind`)
);
--> statement-breakpoint
CREATE TABLE `texts` (
	`id` integer PRIMARY KEY NOT NULL,
	`digest` text NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `texts_digest_unique` ON `texts` (`digest`);