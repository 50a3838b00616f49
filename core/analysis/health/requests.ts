// What the Health page may ask of the dashboard's process.

import type { FileEdit } from "./edits";

export const HEALTH_ROUTE = "/api/health";

/** A change is only drafted, until the request has the `digest` of that draft. */
export type HealthRequest =
  | { action: "scan" }
  | { action: "fix"; finding: string; digest?: string }
  | { action: "ignore"; finding: string; reason: string; digest?: string };

export type HealthAnswer = { edits: FileEdit[]; digest: string } | { problem: string };
