import { notFound } from "next/navigation";
import type { Summary } from "@/core/model/session";
import { loadSummary, matchSessions } from "@/db/sessions";
import { store } from "./store";

/** The one session whose id starts so. Without it, the page is not found. */
export function sessionAt(prefix: string): Summary {
  const [id, ...others] = matchSessions(store(), prefix);
  return (id !== undefined && others.length === 0 ? loadSummary(store(), id) : undefined) ?? notFound();
}
