import type { Client } from "../clients/client";
import { claudeCode } from "./claude-code";
import { codex } from "./codex";
import { copilot } from "./copilot";
import { dsh } from "./dsh";

export const CLIENTS: readonly Client[] = [claudeCode, codex, dsh, copilot];

/** For the commands that know only one client so far. */
export function firstClientWith<Role extends keyof Client>(role: Role): NonNullable<Client[Role]> {
  const found = CLIENTS.find((client) => client[role] !== undefined)?.[role];
  if (!found) throw new Error(`No harness has ${role}.`);
  return found;
}
