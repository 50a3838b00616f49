CREATE TABLE `checkouts` (
	`session` text PRIMARY KEY NOT NULL,
	`folder` text NOT NULL,
	`repository` text,
	`root` text,
	`basis` text NOT NULL,
	`tried` text
);
--> statement-breakpoint
CREATE INDEX `checkouts_by_basis` ON `checkouts` (`basis`,`repository`,`tried`);