// A tool's input, shown as what it is.

import { Circle, CircleCheck, CircleDot } from "lucide-react";
import { Fragment, type ReactNode } from "react";
import type { Action, Hunk } from "@/core/model/actions";
import { languageOfOutput } from "../text/languages";
import { LongText } from "../text/long-text";
import { looksLikeMarkdown, Markdown, Prose } from "../text/markdown";
import { EditChange, WriteChange } from "./file-change";

const CHECKLIST_ICONS = {
  done: <CircleCheck size={13} aria-label="Done" className="mt-0.75 shrink-0 text-good" />,
  active: <CircleDot size={13} aria-label="In progress" className="mt-0.75 shrink-0 text-accent" />,
  open: <Circle size={13} aria-label="To do" className="mt-0.75 shrink-0 text-faint" />,
};

export function Fields({ fields }: { fields: { name: string; value: string }[] }): ReactNode {
  return (
    <dl className="grid grid-cols-[fit-content(30%)_minmax(0,1fr)] gap-x-4">
      {fields.map(({ name, value }) => (
        <Fragment key={name}>
          <dt className="code text-faint">{name}</dt>
          <dd>
            {looksLikeMarkdown(value) ? (
              <Markdown text={value} lines={30} />
            ) : (
              <LongText text={value} lines={10} language={languageOfOutput(value)} />
            )}
          </dd>
        </Fragment>
      ))}
    </dl>
  );
}

export function ActionView({ action, patch }: { action: Action; patch?: Hunk[] }): ReactNode {
  switch (action.kind) {
    case "read":
      return null;
    case "shell":
      return (
        <div className="flex gap-2 px-3 py-2">
          <span aria-hidden className="code shrink-0 select-none text-faint">
            $
          </span>
          <LongText text={action.command} language="bash" />
        </div>
      );
    case "edit":
      return <EditChange action={action} patch={patch} />;
    case "write":
      return <WriteChange action={action} patch={patch} />;
    case "delegate":
      return (
        <div className="px-3 py-2">
          <Prose text={action.prompt} lines={8} />
        </div>
      );
    case "checklist":
      return (
        <ul className="space-y-1 px-3 py-2">
          {action.items.map(({ text, state }, index) => (
            <li key={index} className={`flex gap-2 ${state === "done" ? "text-faint" : ""}`}>
              {CHECKLIST_ICONS[state]}
              {text}
            </li>
          ))}
        </ul>
      );
    case "other":
      return (
        action.fields.length > 0 && (
          <div className="px-3 py-2">
            <Fields fields={action.fields} />
          </div>
        )
      );
  }
}
