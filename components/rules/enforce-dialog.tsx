// Shows what enforcing a rule would have stopped and what it would write, or the undoing of that, and writes it once the user agrees.

import { type ReactNode, useEffect, useRef, useState } from "react";
import type { AskRules, RuleAnswer } from "@/core/analysis/rules/requests";
import { changeNote, mechanismTitle, wouldStopSentence } from "@/core/analysis/rules/wording";
import type { FileChange } from "@/core/model/enforcement";
import type { Rule } from "@/core/model/rules";
import { relativeTo } from "@/core/util/format";
import { afterPause } from "../hooks/after-pause";
import { Diff } from "../text/diff";
import { Button } from "../ui/button";
import { Section } from "../ui/section";
import { Occasion } from "./occasions";

interface EnforceDialogProps {
  action: "enforce" | "unenforce";
  rule: Rule;
  project: string;
  ask: AskRules;
  onWritten(): void;
  onClose(): void;
}

function ChangeView({ change, project }: { change: FileChange; project: string }): ReactNode {
  const [name, note] = [relativeTo(project, change.path), changeNote(change)];
  if (!note)
    return (
      <Section title={name}>
        <Diff before={change.before} after={change.after} path={change.path} foldsUnchanged />
      </Section>
    );
  return (
    <p className="rounded-lg border bg-panel px-3 py-1.5 text-soft text-xs/5 wrap-anywhere">
      <span className="font-medium">{name}</span> ({note})
    </p>
  );
}

export function EnforceDialog({ action, rule, project, ask, onWritten, onClose }: EnforceDialogProps): ReactNode {
  const { id, text } = rule;
  const dialog = useRef<HTMLDialogElement>(null);
  const [answer, setAnswer] = useState<RuleAnswer>();
  const [refusal, setRefusal] = useState<string>();
  const [isWriting, setWriting] = useState(false);
  useEffect(() => dialog.current?.showModal(), []);
  useEffect(
    () =>
      afterPause(0, async (signal) => {
        const drafted = await ask({ action, rule: id });
        if (!signal.aborted) setAnswer(drafted);
      }),
    [ask, action, id],
  );

  const draft = answer && "changes" in answer ? answer : undefined;
  const write = async (): Promise<void> => {
    setWriting(true);
    const written = await ask({ action, rule: id, digest: draft?.digest });
    if (!("problem" in written)) {
      onWritten();
      return dialog.current?.close();
    }
    // What is offered next must be of the files as they are now.
    setAnswer(await ask({ action, rule: id }));
    setRefusal(written.problem);
    setWriting(false);
  };
  const problem = answer && "problem" in answer ? answer.problem : refusal;
  const [title, needless] =
    action === "enforce"
      ? ["Enforce this rule", "It is enforced already."]
      : ["Stop enforcing this rule", "It is not enforced."];
  const hint = draft?.changes.length ? "Commit these files, and colleagues get the change too." : needless;
  return (
    <dialog ref={dialog} onClose={onClose} aria-label={title} className="dialog">
      <h2 className="font-semibold text-sm">{title}</h2>
      <p className="code line-clamp-6 shrink-0 border-l-2 pl-3 text-soft">{text}</p>
      {draft && (
        <div className="space-y-2">
          <p className="text-soft">
            <span className="font-semibold text-ink">{mechanismTitle(draft)}</span> {draft.why}
          </p>
          {draft.trial && <p className="font-semibold">{wouldStopSentence(draft.trial, draft.asks)}</p>}
          {draft.trial && draft.trial.examples.length > 0 && (
            <Section title="The latest that it would have stopped">
              {draft.trial.examples.map((occasion, index) => (
                <Occasion key={index} occasion={occasion} target="_blank" />
              ))}
            </Section>
          )}
          {draft.changes.map((change) => (
            <ChangeView key={change.path} change={change} project={project} />
          ))}
        </div>
      )}
      <div className="dialog-foot">
        <output className={`min-w-0 flex-1 wrap-anywhere ${problem ? "text-bad" : "text-faint"}`}>
          {problem ?? (draft ? hint : "Drafting the change…")}
        </output>
        <Button onClick={() => dialog.current?.close()}>Cancel</Button>
        <Button disabled={!draft?.changes.length || isWriting} onClick={write} className="control primary">
          Write it
        </Button>
      </div>
    </dialog>
  );
}
