CREATE TABLE `ties` (
	`name` text NOT NULL,
	`to` text NOT NULL,
	`strength` integer NOT NULL,
	PRIMARY KEY(`name`, `to`, `strength`)
);
--> statement-breakpoint
CREATE INDEX `ties_by_target` ON `ties` (`to`);--> statement-breakpoint
CREATE TABLE `__new_facts` (
	`name` text NOT NULL,
	`session` text NOT NULL,
	`evidence` integer NOT NULL,
	`deflated` blob NOT NULL,
	PRIMARY KEY(`name`, `evidence`)
);
--> statement-breakpoint
INSERT INTO `__new_facts`("name", "session", "evidence", "deflated") SELECT "session", "session", "evidence", "deflated" FROM `facts`;--> statement-breakpoint
DROP TABLE `facts`;--> statement-breakpoint
ALTER TABLE `__new_facts` RENAME TO `facts`;--> statement-breakpoint
CREATE INDEX `facts_by_session` ON `facts` (`session`,`evidence`);--> statement-breakpoint
CREATE INDEX `facts_by_evidence` ON `facts` (`evidence`);