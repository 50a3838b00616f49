// Who started a turn.

import type { Signals } from "../../../model/facts";
import { type Decision, type TurnOrigin, UNKNOWN_DECISION } from "../../../model/vocabulary";
import { isHosted } from "../common/prompts";

export function decideStart(origin: TurnOrigin, { entrypoint, headless, originReported }: Signals): Decision {
  const certainty = originReported ? "reported" : "inferred";
  const isHost = origin === "host" || (origin !== "human" && (entrypoint ? isHosted(entrypoint) : headless === true));
  if (origin === "task") return { by: "rule", mechanism: "background_task", certainty };
  if (origin === "command") return { by: isHost ? "host" : "human", mechanism: "slash_command", certainty };
  if (origin === "unknown" && !entrypoint && !isHost) return UNKNOWN_DECISION;
  return { by: isHost ? "host" : "human", mechanism: "prompt", certainty };
}
