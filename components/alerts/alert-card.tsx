import { GraduationCap } from "lucide-react";
import { type ReactNode, useContext, useState } from "react";
import type { Alert } from "@/core/model/alerts";
import { figuresOf, isOpen } from "@/core/model/alerts";
import { Button } from "../ui/button";
import { SourceLabel } from "../ui/source";
import { AlertActionsContext } from "./actions";
import { AlertIcon } from "./alert-line";
import { LessonDialog } from "./lesson-dialog";

interface AlertProps {
  alert: Alert;
  project: string | null;
}

/** All of an alert but its message. `children` come first among its buttons. */
export function AlertBody({ alert, project, children }: AlertProps & { children?: ReactNode }): ReactNode {
  const { id, advice, evidence, source, silenced } = alert;
  const actions = useContext(AlertActionsContext);
  const [isLearning, setLearning] = useState(false);
  return (
    <div className="space-y-2">
      <p className="text-soft wrap-anywhere">{advice}</p>
      <dl className="grid grid-cols-[fit-content(10rem)_minmax(0,1fr)] gap-x-3 gap-y-1 empty:hidden">
        {evidence.map(({ label, text }, index) => (
          <div key={index} className="contents">
            <dt className="text-faint text-xs leading-5 wrap-anywhere">{label}</dt>
            <dd className="code">{text}</dd>
          </div>
        ))}
      </dl>
      {source && <SourceLabel source={source} project={project} />}
      <div className="flex flex-wrap items-center gap-2">
        {children}
        {actions && (
          <Button onClick={() => setLearning(true)}>
            <GraduationCap size={14} /> Learn from it
          </Button>
        )}
        {actions && silenced !== "muted" && (
          <Button onClick={() => actions.silence(id, !silenced)}>{silenced ? "Restore" : "Dismiss"}</Button>
        )}
        <span className="ml-auto text-faint text-xs">{figuresOf(alert).join(" · ")}</span>
      </div>
      {isLearning && <LessonDialog topic={{ id }} project={project} onClose={() => setLearning(false)} />}
    </div>
  );
}

export function AlertCard({ alert, project }: AlertProps): ReactNode {
  const actions = useContext(AlertActionsContext);
  if (alert.silenced)
    return (
      <p className="flex items-center gap-2 text-faint text-xs">
        <AlertIcon alert={alert} />
        <span className="min-w-0 flex-1 truncate">Dismissed: {alert.message}</span>
        {actions && <Button onClick={() => actions.silence(alert.id, false)}>Restore</Button>}
      </p>
    );
  return (
    <article className={`flex gap-2 rounded-lg border p-3 ${isOpen(alert) ? "border-warn/40 bg-warn/5" : ""}`}>
      <span className="pt-0.5">
        <AlertIcon alert={alert} size={14} />
      </span>
      <div className="min-w-0 flex-1 space-y-1">
        <h3 className="font-medium wrap-anywhere">{alert.message}</h3>
        <AlertBody alert={alert} project={project} />
      </div>
    </article>
  );
}
