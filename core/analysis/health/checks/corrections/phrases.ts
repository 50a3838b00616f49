// A correction in sentences.

import type { Habit } from "../../../../model/health";
import type { Deed, Remark } from "../../../../model/remarks";
import { isWide } from "./deeds";
import type { Group } from "./groups";

const STOPPED: Record<Remark["kind"], string> = {
  refused: "refused",
  interrupted: "interrupted",
  undone: "undid",
  asked: "objected to",
};

export function doing(deed: Deed, fileVerb = "change"): string {
  const { kind, name, setting } = deed;
  if (setting) return `${fileVerb} \`${setting}\` in \`${name}\``;
  if (kind !== "path") return `${kind === "command" ? "run" : "use"} \`${name}${name.endsWith("/") ? "…" : ""}\``;
  if (name.endsWith("/")) return `${fileVerb === "change" ? fileVerb : `add or ${fileVerb}`} a file in \`${name}\``;
  return isWide(deed) ? `${fileVerb} a \`${name.replace("**/", "")}\` file` : `${fileVerb} \`${name}\``;
}

/** `where` counts the sessions. */
export function messageOf({ by, habit, remarks }: Group, quote: string, where: string): string {
  if (!habit) return `You corrected the agent in like words ${where}: “${quote}”`;
  if (by === "asked") return `You asked the agent by hand to ${doing(habit, "update")} ${where}.`;
  const verbs = new Intl.ListFormat("en-GB", { type: "disjunction" }).format(
    new Set(remarks.map(({ kind }) => STOPPED[kind])),
  );
  const what = habit.kind === "path" ? `changes ${habit.name.endsWith("/") ? "in" : "to"} ` : "";
  return `You ${verbs} ${what}\`${habit.name}\` ${where}.`;
}

/** What was not said, in place of an example's words. */
export function silentExample({ kind, stopped = [] }: Remark): string {
  return `You ${STOPPED[kind]} ${stopped.map(({ name }) => name).join(", ")}`;
}

export function habitOf({ by, habit, instead, remarks }: Group, quote: string): Habit {
  const harnesses = [...new Set(remarks.map(({ use }) => use.harness))];
  if (!habit) return { kind: "omission", did: quote, advice: `Keep to this without being told: “${quote}”`, harnesses };
  if (by === "stopped")
    return { kind: habit.kind, did: habit.name, instead: instead?.name, tool: habit.tool, harnesses, isRefused: true };
  const did = doing(habit, "update");
  const advice = `When you finish a change, ${did} where that applies, without being asked.`;
  return { kind: "omission", did, advice, harnesses };
}
