// The places where a line of instructions names a file.

import { fromMarkdown } from "mdast-util-from-markdown";
import { visit } from "unist-util-visit";

export interface Mention {
  kind: "import" | "link" | "path";
  /** As it stands in the line, without an anchor or line number. */
  written: string;
}

const CODE = /(`+)(.+?)\1(?!`)/g;
const LINK = /\[[^\][]*\]\(([^)]*)\)/g;
const DEFINITION = /^\s*\[[^\]]+\]:\s*(\S+)/;
const IMPORT = /(?<=^|\s|\*\*)@((?:\\ |[^\s*])+)/g;
const ELSEWHERE = /^<?(?:[a-z][\w+.-]*:|\/\/|#|$)/i;
const PATH = /^(?:\$\{?CLAUDE_(?:SKILL|PROJECT)_DIR\}?|~)?[\p{L}\d_.@+()[\]-]*(?:\/[\p{L}\d_.@+()[\]-]*)+$/u;
const PLAIN_PATH = /(?<=^|[\s(（：，、*])@?([\w.-]+(?:\/[\w.-]+)+\.[a-z]\w{0,5})(?=$|[\s)*,;:，。）、]|\.(?:\s|$))/g;
const RUNS_SCRIPT = /^(?:(?:bash|sh|python3?|node|tsx|ruby|source|uv run|bun) )?(\S+\.(?:sh|py|[cm]?[jt]s|rb))(?: |$)/;

function withoutPlace(path: string): string {
  return path.replace(/(?:#|::|:L?\d).*$/, "");
}

/** The parser is slow, so it is asked only where something that looks like a link does not lead to a file. */
function linksIn(text: string, exists: (target: string) => boolean): string[] {
  const likely = [...text.matchAll(LINK), text.match(DEFINITION) ?? []].map(([, target = ""]) => target);
  if (likely.every((target) => ELSEWHERE.test(target) || exists(withoutPlace(target)))) return [];
  const urls: string[] = [];
  visit(fromMarkdown(text.trim()), (node) => {
    if ("url" in node && !ELSEWHERE.test(node.url)) urls.push(withoutPlace(node.url).replace(/\?.*/, ""));
  });
  return urls;
}

export function mentionsIn(text: string, canImport: boolean, exists: (target: string) => boolean): Mention[] {
  if (!/[/@]|\][(:]/.test(text)) return [];
  const unlinked = text.replace(LINK, " ");
  const spans = [...unlinked.matchAll(CODE)].map(([, , code = ""]) => code.trim());
  const words = unlinked.replace(CODE, " ");
  const imports = canImport ? [...words.matchAll(IMPORT)].map(([, path = ""]) => withoutPlace(path)) : [];
  const plain = [...(canImport ? words.replace(IMPORT, " ") : words).matchAll(PLAIN_PATH)].map(([, path = ""]) => path);
  const coded = spans
    .map((code) => withoutPlace(code.match(RUNS_SCRIPT)?.[1] ?? code))
    .filter((code) => PATH.test(code));
  return [
    ...imports.map((written): Mention => ({ kind: "import", written })),
    ...linksIn(text, exists).map((written): Mention => ({ kind: "link", written })),
    ...[...coded, ...plain].map((written): Mention => ({ kind: "path", written })),
  ];
}
