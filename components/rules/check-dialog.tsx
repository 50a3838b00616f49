// Drafts, changes or removes a check, shows what it makes of history and what it would write, and writes it once the user agrees.

import { type ReactNode, useEffect, useMemo, useRef, useState } from "react";
import type { AskRules, RuleAnswer } from "@/core/analysis/rules/requests";
import { trialSentence } from "@/core/analysis/rules/wording";
import type { Rule, RuleCheck } from "@/core/model/rules";
import { CHECK_FORMS, CHECK_SYNTAX, type CheckField } from "@/core/rules/forms";
import { baseName } from "@/core/util/text";
import { afterPause, TYPING_PAUSE_MS } from "../hooks/after-pause";
import { Diff } from "../text/diff";
import { Button } from "../ui/button";
import { Section } from "../ui/section";
import { Ticked } from "../ui/ticked";
import { Occasion, Periods } from "./occasions";

type Values = Record<string, string>;

const INPUT = "code rounded-md border bg-panel px-2 py-1";
const isKind = (name: string): name is RuleCheck["kind"] => name in CHECK_FORMS;

function valuesOf(check: RuleCheck | null): Values {
  return Object.fromEntries(Object.entries(check ?? {}).map(([name, own]) => [name, [own || []].flat(2).join("\n")]));
}

/** Undefined until there is enough to try. */
function checkOf(kind: RuleCheck["kind"], values: Values): object | undefined {
  const { fields } = CHECK_FORMS[kind];
  const filled = fields.filter(({ name }) => values[name]?.trim());
  if (filled.length === 0 || fields.some((field) => !field.isOptional && !filled.includes(field))) return undefined;
  const read = ({ name, type }: CheckField): unknown => {
    const typed = values[name] ?? "";
    return type === "list" ? typed.split("\n").filter((line) => line.trim()) : type === "boolean" || typed;
  };
  return { kind, ...Object.fromEntries(filled.map((field) => [field.name, read(field)])) };
}

function Field({
  field,
  value,
  onChange,
}: {
  field: CheckField;
  value: string;
  onChange(to: string): void;
}): ReactNode {
  const { name, label, type, example, isOptional } = field;
  const id = `check-${name}`;
  const typing = {
    id,
    value,
    spellCheck: false,
    placeholder: `such as ${example}${type === "list" ? " (one on each line)" : ""}`,
    onChange: ({ target }: { target: { value: string } }) => onChange(target.value),
  };
  return (
    <>
      <label htmlFor={id} className="text-soft text-xs">
        {label} {isOptional && <span className="text-faint">(optional)</span>}
      </label>
      {type === "list" && <textarea {...typing} rows={value.split("\n").length} className={`${INPUT} resize-none`} />}
      {type === "text" && <input {...typing} className={INPUT} />}
      {type === "boolean" && (
        <input
          id={id}
          type="checkbox"
          checked={value !== ""}
          onChange={({ target }) => onChange(target.checked ? "true" : "")}
          className="justify-self-start"
        />
      )}
    </>
  );
}

interface CheckDialogProps {
  rule: Rule;
  /** The written check that is being changed. */
  old?: RuleCheck;
  ask: AskRules;
  onClose(): void;
}

export function CheckDialog({ rule, old, ask, onClose }: CheckDialogProps): ReactNode {
  const { id, text, checkFrom, checks } = rule;
  const dialog = useRef<HTMLDialogElement>(null);
  const start = old ?? (checkFrom === "reins.json" ? null : rule.check);
  const [kind, setKind] = useState(start?.kind ?? "run-before");
  const [values, setValues] = useState(valuesOf(start));
  const [isRemoving, setRemoving] = useState(false);
  const request = useMemo(() => {
    const check = isRemoving ? undefined : checkOf(kind, values);
    return check || isRemoving ? { rule: id, check, old } : undefined;
  }, [id, old, kind, values, isRemoving]);
  const [tried, setTried] = useState<{ answer: RuleAnswer; request?: object; isRefused?: true }>();
  useEffect(() => dialog.current?.showModal(), []);
  useEffect(() => {
    if (!request) return setTried(undefined);
    return afterPause(TYPING_PAUSE_MS, async (signal) => {
      const answer = await ask(request);
      if (!signal.aborted) setTried({ answer, request });
    });
  }, [ask, request]);

  const answer = tried?.answer;
  const draft = answer && "edit" in answer ? answer : undefined;
  const isCurrent = tried?.request === request;
  const changes = draft?.edit.before !== draft?.edit.after;
  const save = async (): Promise<void> => {
    if (!request || !draft) return;
    setTried({ answer: draft });
    const saved = await ask({ ...request, digest: draft.digest });
    if ("problem" in saved) setTried({ answer: saved, request, isRefused: true });
    else dialog.current?.close();
  };
  const trial = draft?.trial;
  const examples = { Broken: trial?.brokenExamples ?? [], Kept: trial?.keptExamples ?? [] };
  const title = isRemoving ? "Remove this check" : old ? "Change this check" : "Draft a check";
  return (
    <dialog ref={dialog} onClose={onClose} aria-label={title} className="dialog">
      <h2 className="font-semibold text-sm">{title}</h2>
      <p className="code line-clamp-6 shrink-0 border-l-2 pl-3 text-soft">{text}</p>
      <div hidden={isRemoving} className="grid grid-cols-[10rem_1fr] items-center gap-x-3 gap-y-2">
        <label htmlFor="check-kind" className="text-soft text-xs">
          Kind
        </label>
        <select
          id="check-kind"
          value={kind}
          onChange={({ target }) => isKind(target.value) && setKind(target.value)}
          className="control text-ink"
        >
          {Object.entries(CHECK_FORMS).map(([name, { title }]) => (
            <option key={name} value={name}>
              {title}
            </option>
          ))}
        </select>
        {CHECK_FORMS[kind].fields.map((field) => (
          <Field
            key={field.name}
            field={field}
            value={values[field.name] ?? ""}
            onChange={(to) => setValues({ ...values, [field.name]: to })}
          />
        ))}
      </div>
      <p hidden={isRemoving} className="text-faint text-xs/5">
        <Ticked text={`It is broken when ${CHECK_FORMS[kind].brokenWhen}. ${CHECK_SYNTAX}`} />
        {checks.length > 0 &&
          !old &&
          (start ? " It replaces what is checked now." : " It is added to what is checked now.")}
      </p>
      {draft && (
        <div className={`space-y-2 border-t pt-3 ${isCurrent ? "" : "opacity-50"}`}>
          {trial && <p className="font-semibold">{trialSentence(trial)}</p>}
          {trial && trial.periods.length > 1 && (
            <Section title="How often it was kept, with 95% intervals">
              <Periods periods={trial.periods} />
            </Section>
          )}
          {Object.entries(examples).map(
            ([title, own]) =>
              own.length > 0 && (
                <Section key={title} title={title}>
                  {own.map((occasion, index) => (
                    <Occasion key={index} occasion={occasion} target="_blank" />
                  ))}
                </Section>
              ),
          )}
          {changes && (
            <Section title={baseName(draft.edit.path)}>
              <Diff before={draft.edit.before} after={draft.edit.after} path={draft.edit.path} foldsUnchanged />
            </Section>
          )}
        </div>
      )}
      <div className="dialog-foot">
        {old && <Button onClick={() => setRemoving(!isRemoving)}>{isRemoving ? "Keep it" : "Remove it"}</Button>}
        <output className={`min-w-0 flex-1 wrap-anywhere ${isCurrent ? "text-bad" : "text-faint"}`}>
          {isCurrent ? answer && "problem" in answer && answer.problem : "Trying it on history…"}
        </output>
        {tried?.isRefused && <Button onClick={() => setValues({ ...values })}>Draft it again</Button>}
        <Button onClick={() => dialog.current?.close()}>Cancel</Button>
        <Button disabled={!changes || !isCurrent} onClick={save} className="control primary">
          Write it
        </Button>
      </div>
    </dialog>
  );
}
