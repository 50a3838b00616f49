// A request may name a setting and not its file, as "bump the version" does.

import { loadAs } from "../../../../model/facts";
import type { Contexts } from "../../../../model/interfaces/contexts";
import type { Deed } from "../../../../model/remarks";
import { wordsOf } from "../../../../util/words";
import type { Act } from "./steps";

const DATA_FILE = /\.(?:json|toml|ya?ml|cfg|ini|properties)$/;
const KEY = /^\s*"?([\w.-]{3,40})"?\s*[:=]/;

/** Undefined unless the edit changes one line, and leaves its key. */
function changedKey(before: string, after: string): string | undefined {
  const [old, lines] = [before.split("\n"), after.split("\n")];
  const [at = -1, ...more] = lines.flatMap((line, index) => (line === old[index] ? [] : index));
  const key = lines[at]?.match(KEY)?.[1];
  return old.length === lines.length && more.length === 0 && key === old[at]?.match(KEY)?.[1] ? key : undefined;
}

export function settingsNamed(acts: Act[], words: string[], { load, harness }: Contexts): Deed[] {
  return acts.flatMap(({ call, print, deeds: [deed] }) => {
    if (!deed || print?.kind !== "edit" || !DATA_FILE.test(deed.name)) return [];
    const input = loadAs(load, "call", call.refs.input)?.content;
    const action = input === undefined ? undefined : harness.tools.describeCall(call.tool, input);
    const [edit, other] = action?.kind === "edit" ? action.edits : [];
    const setting = edit && !other ? changedKey(edit.before, edit.after) : undefined;
    const names = wordsOf(setting ?? "");
    return names.length > 0 && names.every((name) => words.includes(name)) ? { ...deed, setting } : [];
  });
}
