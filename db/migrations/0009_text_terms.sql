DROP TABLE text_terms;
--> statement-breakpoint
DROP TABLE text_index;
--> statement-breakpoint
CREATE VIRTUAL TABLE text_index USING fts5(terms, content='', detail=none, columnsize=0, tokenize='ascii');
--> statement-breakpoint
INSERT INTO text_index (text_index, rank) VALUES ('hashsize', 16000000);
--> statement-breakpoint
DROP TABLE text_uses;
--> statement-breakpoint
CREATE TABLE text_uses (
	`text` integer NOT NULL,
	`session` text NOT NULL,
	`kind` text NOT NULL,
	`evidence` integer NOT NULL,
	`fact` integer NOT NULL,
	PRIMARY KEY(`text`, `session`, `kind`)
) WITHOUT ROWID;
--> statement-breakpoint
DELETE FROM texts;
--> statement-breakpoint
DELETE FROM counters WHERE name = 'indexed_up_to';
