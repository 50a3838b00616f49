CREATE VIRTUAL TABLE text_index USING fts5(text, content='', detail=none, columnsize=0, tokenize='trigram case_sensitive 1');
--> statement-breakpoint
CREATE VIRTUAL TABLE text_terms USING fts5vocab(text_index, row);
