// The list in the user's config.json: {"exclude": ["~/work/secret"]}.

import { isObject, parseJson } from "../json";

const WHOLE_PATH = /^(~([\\/]|$)|[\\/]|\w:[\\/])/;

/** Throws where the text seems to hold such a list, and that cannot be read. Its other mistakes do not matter here. */
export function excludedIn(source: string): string[] {
  const config = parseJson(source);
  if (!isObject(config) || config.exclude === undefined) {
    if (!/exclu/i.test(source)) return [];
    throw new Error(isObject(config) ? 'the list goes under "exclude", at the top' : "it is not a valid JSON object");
  }
  if (!Array.isArray(config.exclude)) throw new Error('"exclude" must be a list of folders');
  return config.exclude.map((folder: unknown) => {
    if (typeof folder === "string" && WHOLE_PATH.test(folder) && !folder.includes("*")) return folder;
    throw new Error(`${JSON.stringify(folder)} in "exclude" must be a whole path or start with ~, and have no *`);
  });
}
