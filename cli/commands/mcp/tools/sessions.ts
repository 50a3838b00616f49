import { z } from "zod";
import { hasWork } from "../../../../core/model/session";
import { describeCost } from "../../../../core/model/usage";
import { formatDate, plural } from "../../../../core/util/format";
import { preview } from "../../../../core/util/text";
import { defineTool } from "./tool";

export const sessions = defineTool({
  name: "sessions",
  title: "List sessions",
  description:
    "Lists this project's recorded agent sessions, the latest first. Use it to find earlier work, and the id that the other tools take.",
  input: z.object({
    title: z.string().optional().describe("Only sessions whose title holds this text"),
  }),
  answer({ title: wanted = "" }, scope) {
    const all = scope.sessions().filter(hasWork);
    const found = all.filter(({ title }) => title.toLowerCase().includes(wanted.toLowerCase()));
    const asking = scope.asking();
    const lines = found.map(({ id, endedAt, project, branch, counts, cost, title }) =>
      [
        `${preview(id)}${id === asking ? " (yours)" : ""}`,
        formatDate(endedAt),
        project !== scope.folder && project && preview(project),
        branch && `branch ${preview(branch)}`,
        plural(counts.rounds, "round"),
        counts.denied > 0 && `${counts.denied} denied`,
        counts.failed > 0 && `${counts.failed} failed`,
        describeCost({ cost, counts }),
        preview(title, 100),
      ]
        .filter(Boolean)
        .join(" · "),
    );
    return {
      lines: [`${plural(found.length, "session")} in ${scope.name}.`, ...lines],
      hint:
        all.length === 0
          ? "The user can start reins, which reads past sessions, or record one with reins run."
          : "The replay tool shows what one of them did.",
    };
  },
});
