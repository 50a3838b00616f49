import { createContext, useContext } from "react";
import type { Lesson, LessonEdits, Refused, Topic } from "@/core/analysis/lessons/learn/lesson";

export interface AlertActions {
  /** `name` is an alert's id or a kind. */
  silence(name: string, isSilenced: boolean): Promise<void>;
  /** With the digest of a draft, it writes that draft. */
  learn(topic: Topic, edits: LessonEdits, digest?: string): Promise<Lesson | Refused>;
  isNotifying: boolean;
  toggleNotifying(): Promise<void>;
}

export const AlertActionsContext = createContext<AlertActions | undefined>(undefined);

export function useAlertActions(): AlertActions {
  const actions = useContext(AlertActionsContext);
  if (!actions) throw new Error("This belongs inside the dashboard's frame.");
  return actions;
}
