import { connect, type Store } from "@/db/store/connection";

let connection: Store | undefined;

/** The process that starts the dashboard has made the database, and keeps it up to date. */
export function store(): Store {
  if (!process.env.REINS_HOME) throw new Error("REINS_HOME is not set. Start the dashboard with reins.");
  connection ??= connect(process.env.REINS_HOME);
  return connection;
}
