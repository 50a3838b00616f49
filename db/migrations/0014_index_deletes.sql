DROP TABLE text_index;
--> statement-breakpoint
CREATE VIRTUAL TABLE text_index USING fts5(terms, content='', contentless_delete=1, detail=none, tokenize='ascii');
--> statement-breakpoint
INSERT INTO text_index (text_index, rank) VALUES ('hashsize', 16000000);
--> statement-breakpoint
DELETE FROM text_uses;
--> statement-breakpoint
DELETE FROM texts;
--> statement-breakpoint
DELETE FROM counters WHERE name = 'indexed_up_to';
