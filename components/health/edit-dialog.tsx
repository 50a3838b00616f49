// Shows what fixing or ignoring a finding would write, and writes it once the user agrees.

import { type ReactNode, useEffect, useRef, useState } from "react";
import type { HealthAnswer, HealthRequest } from "@/core/analysis/health/requests";
import type { Finding } from "@/core/model/health";
import { relativeTo } from "@/core/util/format";
import { afterPause, TYPING_PAUSE_MS } from "../hooks/after-pause";
import { Diff } from "../text/diff";
import { Button } from "../ui/button";
import { Section } from "../ui/section";
import { Ticked } from "../ui/ticked";

export type Ask = (request: HealthRequest) => Promise<HealthAnswer>;

export interface Editing {
  action: "fix" | "ignore";
  finding: Finding;
}

interface EditDialogProps extends Editing {
  project: string;
  ask: Ask;
  onClose(): void;
}

export function EditDialog({ action, finding, project, ask, onClose }: EditDialogProps): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const [reason, setReason] = useState("");
  const [drafted, setDrafted] = useState<HealthAnswer & { reason?: string }>();
  const [attempt, setAttempt] = useState(0);
  const { id, message } = finding;
  useEffect(() => dialog.current?.showModal(), []);
  useEffect(() => {
    if (action === "ignore" && reason.trim() === "") return setDrafted(undefined);
    return afterPause(action === "ignore" ? TYPING_PAUSE_MS : 0, async (signal) => {
      const answer = await ask({ action, finding: id, reason });
      if (!signal.aborted) setDrafted({ ...answer, reason });
    });
  }, [ask, action, id, reason, attempt]);

  const draft = drafted && "edits" in drafted ? drafted : undefined;
  const write = async (): Promise<void> => {
    setDrafted(draft && { ...draft, reason: undefined });
    const answer = await ask({ action, finding: id, reason, digest: draft?.digest });
    if ("problem" in answer) setDrafted(answer);
    else dialog.current?.close();
  };
  const title = action === "fix" ? "Fix this finding" : "Ignore this finding";
  return (
    <dialog ref={dialog} onClose={onClose} aria-label={title} className="dialog">
      <h2 className="font-semibold text-sm">{title}</h2>
      <p className="text-soft wrap-anywhere">
        <Ticked text={message} />
      </p>
      {action === "ignore" && (
        <label className="flex items-baseline gap-3">
          <span className="text-faint text-xs">Reason</span>
          <input
            value={reason}
            onChange={({ target }) => setReason(target.value)}
            className="flex-1 rounded-md border bg-panel px-2 py-1"
          />
        </label>
      )}
      {draft?.edits.map(({ path, before, after, makesExecutable }) => (
        <Section key={path} title={relativeTo(project, path)}>
          {makesExecutable && <p className="px-3 py-1.5">It is made executable.</p>}
          {before !== after && <Diff before={before} after={after} path={path} foldsUnchanged />}
        </Section>
      ))}
      <div className="dialog-foot">
        <output className="min-w-0 flex-1 text-bad wrap-anywhere">
          {drafted && "problem" in drafted && drafted.problem}
        </output>
        {drafted && "problem" in drafted && <Button onClick={() => setAttempt(attempt + 1)}>Draft it again</Button>}
        <Button onClick={() => dialog.current?.close()}>Cancel</Button>
        <Button disabled={draft?.reason !== reason} onClick={write} className="control primary">
          Write it
        </Button>
      </div>
    </dialog>
  );
}
