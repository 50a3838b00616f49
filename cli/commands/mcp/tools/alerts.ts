import { z } from "zod";
import type { ListedAlert } from "../../../../core/model/alerts";
import { figuresOf, isOpen } from "../../../../core/model/alerts";
import { placeOf } from "../../../../core/model/sources";
import { formatDate, plural } from "../../../../core/util/format";
import { preview } from "../../../../core/util/text";
import { defineTool, ONE_SESSION } from "./tool";

const MAX_EVIDENCE = 2;

function alertLines(alert: ListedAlert, asking: string | undefined): string[] {
  const { id, level, kind, at, session, round, message, advice, evidence, source, silenced } = alert;
  const facts = [
    `${level} ${id.slice(0, 8)}`,
    kind,
    formatDate(at),
    `session ${session.id}${session.id === asking ? " (yours)" : ""}, round ${round}`,
    source && placeOf(source, session.project),
    ...figuresOf(alert),
    silenced,
  ];
  const notes = [message, ...evidence.slice(0, MAX_EVIDENCE).map(({ label, text }) => `${label}: ${text}`), advice];
  return ["", preview(facts.filter(Boolean).join(" · "), 400), ...notes.map((note) => `  ${preview(note, 300)}`)];
}

export const alerts = defineTool({
  name: "alerts",
  title: "List loops and pitfalls",
  description:
    "Lists the loops and pitfalls found in this project's sessions, the latest first, with advice. Use it when you keep failing in the same way, or to learn what went wrong before.",
  input: z.object({
    session: ONE_SESSION,
    all: z.boolean().optional().describe("Also list notes, and alerts that the user has put aside"),
  }),
  answer({ session: prefix, all }, scope) {
    const only = prefix ? scope.session(prefix).session.id : undefined;
    const { shown, hidden } = scope.alerts(only, (alert) => all === true || isOpen(alert));
    return {
      lines: [
        `${plural(shown.length, all ? "alert" : "open alert")} in ${only ? "that session" : scope.name}.`,
        ...shown.flatMap((alert) => alertLines(alert, scope.asking())),
      ],
      hint: hidden > 0 ? `Pass all: true for ${hidden} more that are notes or put aside.` : undefined,
    };
  },
});
