import type { Check } from "../../../../model/interfaces/check";
import { placeIn, replacing } from "./findings";
import { hooksOf } from "./hooks";

/** Long waits in seconds are written as 1200, 1500, 1800 or 3600. */
function isMilliseconds(timeout: number): boolean {
  return timeout >= 1000 && timeout % 500 === 0 && timeout !== 1500;
}

export const hookTimeoutUnit: Check = {
  name: "hook-timeout-unit",
  title: "Hook timeout in milliseconds",
  description:
    "A hook's `timeout` is a round number of thousands, such as 5000. Claude Code reads it as seconds, so a hook that hangs holds up the session for that long.",
  reads: "files",
  run: (subject) =>
    hooksOf(subject).flatMap(({ event, command, fields: { timeout }, file, lineOf }) => {
      if (typeof timeout !== "number" || !isMilliseconds(timeout)) return [];
      const line = lineOf("timeout");
      return {
        severity: "warning",
        ...placeIn(file, line),
        about: `${event} ${command}`,
        fault: "milliseconds",
        message: `A timeout is in seconds, so this ${event} hook may hang for ${Math.round(timeout / 60)} minutes.`,
        fix: `Write ${timeout / 1000}.`,
        repair: replacing(file, line, String(timeout), String(timeout / 1000)),
      };
    }),
};
