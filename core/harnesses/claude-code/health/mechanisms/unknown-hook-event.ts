import { diffChars } from "diff";
import type { Check, Detection } from "../../../../model/interfaces/check";
import { maxBy, sum } from "../../../../util/collections";
import { object } from "../../../../util/json";
import { declarationsOf } from "../../common/declarations";
import { EVENTS, respelt } from "./events";
import { mergedUnlessRepaired, placeIn, replacing } from "./findings";
import { hooksMisfits } from "./settings-shape";

const MAX_TYPOS = 2;

function meantBy(written: string): string | undefined {
  const changes = (event: string): number => {
    const found = diffChars(written, event, { ignoreCase: true, maxEditLength: MAX_TYPOS });
    return found ? sum(found, ({ added, removed, count }) => (added || removed ? count : 0)) : Infinity;
  };
  const near = [...EVENTS].filter((event) => changes(event) <= Math.min(MAX_TYPOS, event.length / 4));
  return respelt(written, EVENTS) ?? maxBy(near, (event) => -changes(event));
}

/** A text is a comment, and an empty list loses nothing. */
function holdsHooks(name: string, value: unknown): boolean {
  if (/^[_$/#]/.test(name)) return false;
  return typeof value === "object"
    ? Object.keys(value ?? {}).length > 0
    : !!value && !/comment|description|note/i.test(name);
}

export const unknownHookEvent: Check = {
  name: "unknown-hook-event",
  title: "Unknown hook event",
  description:
    "Hooks are listed under a name that is no event, so they never run. It is an error where the name is a misspelt event, and otherwise a warning, as a later Claude Code may know it.",
  reads: "files",
  run: ({ files }) =>
    declarationsOf(files).flatMap(({ file, values, lineOf }) => {
      const hooks = object(values.hooks);
      const found = Object.keys(hooks)
        .filter((name) => !EVENTS.has(name) && holdsHooks(name, hooks[name]))
        .map((name): Detection => {
          const [line, meant] = [lineOf(["hooks", name]), meantBy(name)];
          // Under its right name, a hook of the wrong shape could make the client skip the whole file.
          const isSound = hooksMisfits({ hooks: { [meant ?? ""]: hooks[name] } }).length === 0;
          const isFree = meant !== undefined && !(meant in hooks);
          return {
            severity: meant ? "error" : "warning",
            ...placeIn(file, line),
            about: name,
            fault: name,
            message: `Claude Code has no event ${name}, so these hooks never run.`,
            fix: meant
              ? `${isFree ? "Write" : "Move them to"} ${meant}${isSound ? "" : ', as a list of { "matcher", "hooks" }'}.`
              : "Move them to an event such as PreToolUse, PostToolUse, SessionStart or Stop.",
            repair: isFree && isSound ? replacing(file, line, name, meant) : undefined,
          };
        });
      return mergedUnlessRepaired(found, ({ severity }) => severity);
    }),
};
