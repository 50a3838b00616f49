// Answers the hook event after a batch of calls with a warning, if they were part of a loop.

import { guardText } from "../../core/analysis/alerts/guard";
import { harnessNamed } from "../../core/harnesses";
import { type JsonObject, object, parseJson } from "../../core/util/json";
import { decodeText } from "../../core/util/text";
import type { Recorder } from "../recorder/recorder";

/** The agent waits for the answer. A loop that is found too late is told of after the next batch. */
const TIMEOUT_MS = 1500;

/** It reads the event at once, before its bytes are handed on. What it returns is called once they have been. */
export type Guard = (harness: string, body: Uint8Array) => (() => Promise<JsonObject | undefined>) | undefined;

export function guardWith(recorder: Recorder): Guard {
  const told = new Set<string>();
  return (harness, body) => {
    const point = harnessNamed(harness).hooks?.guardPoint?.(object(parseJson(decodeText(body))));
    if (!point) return undefined;
    return async () => {
      const loops = await recorder.loopsAt(point.session, point.calls, TIMEOUT_MS);
      const loop = loops.find(({ id }) => !told.has(id));
      if (!loop) return undefined;
      told.add(loop.id);
      return point.reply(guardText(loop));
    };
  };
}
