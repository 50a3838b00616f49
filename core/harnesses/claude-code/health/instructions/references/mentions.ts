// The places where a line of instructions names a file.

import { fromMarkdown } from "mdast-util-from-markdown";
import { visit } from "unist-util-visit";
import { importsInLine } from "../../../common/imports";
import type { LoadFault } from "../../../common/loading";

export interface Mention {
  kind: "import" | "link" | "path" | "command";
  /** As it stands in the line, without an anchor or line number. */
  written: string;
  /** Much that is no path looks like this, so it counts only with evidence that it is one. */
  isLoose?: boolean;
  /** Why the client would not follow an import, even if the file were there. */
  fault?: LoadFault;
}

const CODE = /(`+)(.+?)\1(?!`)/g;
const LINK = /\[[^\][]*\]\(([^)]*)\)/g;
const PLAIN_TARGET = /^[\p{L}\d_./#%-]+$/u;
const DEFINITION = /^\s*\[[^\]]+\]:\s*(\S+)/;
const IMPORT = /(?<=^|\s|\*\*)@((?:\\ |[^\s*])+)/g;
const ELSEWHERE = /^<?(?:[a-z][\w+.-]*:|\/\/|#|$)/i;
const PATH = /^(?:\$\{?CLAUDE_(?:SKILL|PROJECT)_DIR\}?|~)?[\p{L}\d_.@+()[\]-]*(?:\/[\p{L}\d_.@+()[\]-]*)+$/u;
const PLAIN_PATH =
  /(?<=^|[\s(（：，、*]|(?<!\/\S{0,30})\p{sc=Han})@?([\w.-]+(?:\/[\p{L}\d_.-]{1,100}?){1,20}?\.[a-z]\w{0,5}|[\w-]+\.md)(?=$|[\s)*,;:，。；）、\p{sc=Han}]|\.(?:\s|$))/gu;
const DOCUMENT = /^[\p{L}\d_-]+\.md$/u;
const FILE = /^[\p{L}\d_.-]+\.(?:[cm]?[jt]sx?|json|ya?ml|toml|txt|sh|py|rb|go|rs|sql|html|css)$/u;
const RUNS_SCRIPT = /^(?:(?:bash|sh|python3?|node|tsx|ruby|source|uv run|bun) )?(\S+\.(?:sh|py|[cm]?[jt]s|rb))(?: |$)/;

function withoutPlace(path: string): string {
  return path.replace(/(?:#|::|:L?\d).*$/, "");
}

/** The parser is slow, so it is asked only about links with titles, escapes, brackets or spaces. */
function linksIn(text: string): string[] {
  const words = text.replace(CODE, "code");
  const likely = [...words.matchAll(LINK)].map(([, target = ""]) => target).filter((target) => !ELSEWHERE.test(target));
  const isPlain = likely.every((target) => PLAIN_TARGET.test(target)) && !/\\[[\]]/.test(words);
  if (isPlain && ELSEWHERE.test(words.match(DEFINITION)?.[1] ?? "")) return likely.map(withoutPlace);
  const urls: string[] = [];
  visit(fromMarkdown(text.trim()), (node) => {
    if ("url" in node && !ELSEWHERE.test(node.url)) urls.push(withoutPlace(node.url).replace(/\?.*/, ""));
  });
  return urls;
}

export function mentionsIn(text: string, canImport: boolean): Mention[] {
  if (!/[/@`]|\][(:]|\.md/.test(text)) return [];
  const unlinked = text.replace(LINK, " ");
  const spans = [...unlinked.matchAll(CODE)].map(([, , code = ""]) => code.trim());
  const words = unlinked.replace(CODE, " ");
  const imports = canImport ? importsInLine(text).filter(({ isQuoted }) => !isQuoted) : [];
  const plain = [...(canImport ? words.replace(IMPORT, " ") : words).matchAll(PLAIN_PATH)].map(([, path = ""]) => path);
  const coded = spans
    .map((code) => withoutPlace(code.match(RUNS_SCRIPT)?.[1] ?? code))
    .filter((code) => PATH.test(code) || DOCUMENT.test(code) || FILE.test(code));
  return [
    ...imports.map(({ target, fault }): Mention => ({ kind: "import", written: target.replaceAll(" ", "\\ "), fault })),
    ...linksIn(text).map((written): Mention => ({ kind: "link", written })),
    ...[...coded, ...plain].map((written): Mention => ({ kind: "path", written, isLoose: FILE.test(written) })),
  ];
}
