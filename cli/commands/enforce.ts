import { draftEnforcement, writeEnforcement } from "../../collector/actions/rules/enforce";
import type { Enforcement } from "../../core/model/enforcement";
import { plural, shortId } from "../../core/util/format";
import { maskSettings } from "../../core/util/secrets/settings";
import { openCaughtUp } from "../input/reading";
import { canAsk, changeLines, confirmed } from "../output/changes";
import { harmless, type JsonOption, paint, print, printJson, tell } from "../output/terminal";

function draftLines({ rule, by, why, trial, changes }: Enforcement): string[] {
  const { sessions, stopped, asked, passed, examples } = trial;
  const wanted = asked > 0 ? ` A person had asked for or approved ${asked} of those stopped.` : "";
  const summary = `In ${plural(sessions, "recorded session")}, it would have stopped the agent ${plural(stopped, "time")} and let ${passed} pass.${wanted}`;
  return [
    harmless(`${rule.path}:${rule.line}  ${rule.text}`),
    `${paint("bold", by === "hook" ? "As a hook." : "As a permission rule.")} ${why}`,
    "",
    paint("bold", sessions > 0 ? summary : "There is no recorded session to try it on."),
    ...examples.map(({ session, text }) => harmless(`  session ${shortId(session)}  ${text}`)),
    "",
    ...changes.flatMap((change) =>
      change.isProgram
        ? `${paint("bold", harmless(change.path))} (${change.before ? "replaced by" : "new:"} Reins's evaluator, ${plural(change.after.split("\n").length, "line")})`
        : changeLines(change),
    ),
  ];
}

/** What is printed may end up in a log or with a model. */
function printable({ changes, ...draft }: Enforcement): object {
  const masked = changes.map(({ path, before, after, isProgram }) =>
    isProgram ? { path, isProgram } : { path, before: maskSettings(before), after: maskSettings(after) },
  );
  return { ...draft, changes: masked };
}

export async function enforce(
  project: string,
  rule: string,
  { json, yes }: JsonOption & { yes?: boolean },
): Promise<void> {
  const store = openCaughtUp();
  const draft = draftEnforcement(project, store, rule);
  if (!json) print(draftLines(draft));
  const asks = !json && canAsk();
  const written = draft.changes.length > 0 && Boolean(yes || (asks && (await confirmed("Write it?"))));
  if (written) writeEnforcement(project, store, rule, draft.digest);
  if (json) printJson({ ...printable(draft), written });
  if (written) for (const { path } of draft.changes) tell(`Wrote ${path}.`);
  else if (draft.changes.length === 0) tell("It is enforced already.");
  else tell(`Nothing was written.${asks ? "" : " Add --yes to write it."}`);
}
