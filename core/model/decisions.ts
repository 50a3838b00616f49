// The decisions that several harnesses report alike.

import type { Certainty, Decider, Decision } from "./vocabulary";

export function decided(by: Decider, mechanism: string, certainty: Certainty, detail?: string): Decision {
  return { by, mechanism, certainty, detail };
}

export function interruption(certainty: Certainty): Decision {
  return decided("human", "interrupt", certainty, "The user interrupted.");
}

export function apiError(certainty: Certainty, detail: string | undefined): Decision {
  return decided("api", "api_error", certainty, detail);
}

export function compactionStart(trigger: unknown): Decision | undefined {
  if (trigger === "auto") return { by: "rule", mechanism: "auto_compact", certainty: "reported" };
  return trigger === "manual" ? { by: "human", mechanism: "slash_command", certainty: "reported" } : undefined;
}
