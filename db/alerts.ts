import { eq } from "drizzle-orm";
import type { Alert } from "../core/vocabulary";
import type { Store } from "./connection";
import { alerts } from "./schema";

export function alertsOfSession(store: Store, session: string): Alert[] {
  const rows = store.select().from(alerts).where(eq(alerts.session, session)).orderBy(alerts.at, alerts.id);
  return rows.all().map(({ alert }) => alert);
}
