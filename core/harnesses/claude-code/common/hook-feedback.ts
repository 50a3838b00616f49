// What a hook says when it sends the model back to work. Newer versions put it in a reminder, after a line of their own.

export const FEEDBACK_LEAD = /^\s*(?:<system-reminder>\s*)?The text below is the output of a hook\b.*\n/;
export const FEEDBACK = /^(Stop|SubagentStop|TeammateIdle|TaskCompleted) hook feedback:/;

export interface Feedback {
  event: string;
  /** Given for a hook that exited with 2, and for one that asked a model. */
  command?: string;
  reason: string;
}

export function feedbackIn(text: string): Feedback | undefined {
  const lead = text.match(FEEDBACK_LEAD)?.[0];
  const bare = lead ? text.slice(lead.length).replace(/<\/system-reminder>\s*$/, "") : text;
  const [heading = "", event] = bare.match(FEEDBACK) ?? [];
  if (!event) return undefined;
  const [, command, reason = ""] = bare.slice(heading.length).match(/^\s*(?:- )?(?:\[(.+?)\]: )?(.*)/s) ?? [];
  return { event, command, reason };
}
