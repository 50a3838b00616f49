// Codex does not say which hook wrote a text. Its hooks.json has the shape of Claude Code's settings.

import type { HarnessFile } from "../../../model/evidence";
import { definitionSource, hookDefinitions, hookHolds } from "../../../model/hook-definitions";
import type { Source } from "../../../model/vocabulary";
import { lineAt } from "../../../util/markdown-file";

const TELLING_CHARS = 60;

/** The one hook whose command or script has the words: where it is defined, and where the words stand. */
export function hookThatSaid(
  said: string,
  files: HarnessFile[],
  event?: string,
): { definition: Source; words: Source } | undefined {
  const words = said
    .trim()
    .split(/\n|\. Command: /, 1)
    .join()
    .slice(0, TELLING_CHARS);
  const writers = hookDefinitions(files).filter((hook) => (!event || hook.event === event) && hookHolds(hook, words));
  const [hook] = writers;
  if (!hook || words === "" || writers.some(({ command }) => command !== hook.command)) return undefined;
  const definition = definitionSource(hook);
  const script = hook.scripts.find(({ text }) => text.includes(words));
  const place = script && { path: script.path, line: lineAt(script.text, script.text.indexOf(words)) };
  return { definition, words: { ...definition, ...place } };
}
