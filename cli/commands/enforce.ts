import { shownDraft, writeConfirmed } from "../../collector/actions/rules/changes";
import { draftEnforcement } from "../../collector/actions/rules/enforce";
import { draftUndo } from "../../collector/actions/rules/unenforce";
import { changeNote, mechanismTitle, wouldStopSentence } from "../../core/analysis/rules/wording";
import type { MechanismChange } from "../../core/model/enforcement";
import { shortId } from "../../core/util/format";
import { openCaughtUp } from "../input/reading";
import { canAsk, changeLines, confirmed } from "../output/changes";
import { harmless, type JsonOption, paint, print, printJson, tell } from "../output/terminal";

function draftLines(draft: MechanismChange): string[] {
  const { rule, why, trial, changes } = draft;
  const examples = trial?.examples.map(({ session, text }) => harmless(`  session ${shortId(session)}  ${text}`)) ?? [];
  return [
    harmless(`${rule.path}:${rule.line}  ${rule.text}`),
    ...(trial || changes.length > 0 ? [`${paint("bold", mechanismTitle(draft))} ${why}`, ""] : []),
    ...(trial ? [paint("bold", wouldStopSentence(trial, draft.asks)), ...examples, ""] : []),
    ...changes.flatMap((change) => {
      const note = changeNote(change);
      return note ? `${paint("bold", harmless(change.path))} (${note})` : changeLines(change);
    }),
  ];
}

export async function enforce(
  project: string,
  rule: string,
  { json, yes, unenforce }: JsonOption & { yes?: boolean; unenforce?: string },
): Promise<void> {
  const store = await openCaughtUp();
  const drafting = unenforce === undefined ? draftEnforcement : draftUndo;
  const draft = shownDraft(drafting(project, store, rule));
  if (!json) print(draftLines(draft));
  const asks = !json && canAsk();
  const written = draft.changes.length > 0 && Boolean(yes || (asks && (await confirmed("Write it?"))));
  if (written) writeConfirmed(drafting(project, store, rule), draft.digest);
  if (json) printJson({ ...draft, written });
  if (written) for (const { path, after } of draft.changes) tell(`${after ? "Wrote" : "Deleted"} ${path}.`);
  else if (draft.changes.length === 0) tell(draft.trial ? "It is enforced already." : "It is not enforced.");
  else tell(`Nothing was written.${asks ? "" : " Add --yes to write it."}`);
}
