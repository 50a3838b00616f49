-- These are derived again, but the dashboard could read them first.
DELETE FROM sessions WHERE id IN (SELECT session FROM rounds WHERE typeof(round) = 'text');
--> statement-breakpoint
DELETE FROM rounds WHERE typeof(round) = 'text';
