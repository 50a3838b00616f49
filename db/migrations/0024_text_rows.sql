CREATE TABLE new_text_uses (
	`text` integer NOT NULL,
	`session` text NOT NULL,
	`kind` text NOT NULL,
	`evidence` integer NOT NULL,
	`fact` integer NOT NULL,
	PRIMARY KEY(`text`, `session`, `kind`, `evidence`, `fact`)
) WITHOUT ROWID;
--> statement-breakpoint
INSERT INTO new_text_uses SELECT `text`, `session`, `kind`, `evidence`, `fact` FROM text_uses;
--> statement-breakpoint
DROP TABLE text_uses;
--> statement-breakpoint
ALTER TABLE new_text_uses RENAME TO text_uses;
--> statement-breakpoint
DELETE FROM counters WHERE name = 'indexed_up_to';
