// The `@` imports of an instruction file: those that the client follows, and those that were only meant as such.

import type { HarnessFile } from "../../../model/evidence";
import { blankComments } from "../../../util/markdown-file";
import { byText } from "../../../util/memo";
import { folderOf, resolveFrom, withSlashes } from "../../../util/recorded-paths";
import { preview } from "../../../util/text";
import type { LoadFault } from "./loading";

export interface Import {
  /** The path that its writer meant. */
  target: string;
  line: number;
  /** Set where the client does not follow it. */
  fault?: LoadFault;
  /** Set where only an older client does not. */
  oldFault?: LoadFault;
  /** It is in backticks, which is how to name a file without importing it. */
  isQuoted: boolean;
}

const FENCED = /^[ \t]*(```|~~~).*?^[ \t]*\1/gms;
const CODE_OR_IMPORT =
  /`@([^`\s]+)`|`[^`\n]+`|(?<![\w.+/-])@((?:\\ |[^\s*#`])+)|(?<=(?:^|\s)_{1,2})@([^\s#]+?)_{1,2}(?!\w)/g;
/** Markdown's marks end a text as a space does. */
const OPENS_TEXT = /^$|[\s*_[>`]/;
const NAME_AND_REST =
  /^(.+?\.[a-z]\w{0,9})((?:[^\x20-\x7e]|[,;:!?)\]}"'|]|\.(?!\w)).*)$|^(.+?)([.,;:!?)]{1,3}|[，。；：、）].*)$/;

const PUNCTUATION = /^[.,;:!?)\]}]+$/;

function faultsOf(target: string, before: string, rest: string): Pick<Import, "fault" | "oldFault"> {
  const fails = (cause: string, fix: string): LoadFault => ({
    message: `@${target} is not imported, because ${cause}.`,
    fix: `${fix}, or put it in backticks if it is no import.`,
  });
  if (!OPENS_TEXT.test(before))
    return { fault: fails("there is no space before the @", `Put a space before ${rest ? "and after " : ""}it`) };
  if (rest === "") return {};
  const taken = (client: string): LoadFault =>
    fails(`${client} takes the "${preview(rest, 20)}" after it for part of the name`, "Put a space after the name");
  return PUNCTUATION.test(rest) ? { oldFault: taken("Claude Code 2.1.328 or older") } : { fault: taken("Claude Code") };
}

export function importsInLine(text: string): Omit<Import, "line">[] {
  if (!text.includes("@")) return [];
  return [...text.matchAll(CODE_OR_IMPORT)].flatMap(({ index, 1: quoted, 2: plain, 3: stressed }) => {
    if (quoted) {
      const message = `@${quoted} is not imported, because it is in backticks.`;
      return { target: quoted, isQuoted: true, fault: { message, fix: "Take them away to import it." } };
    }
    const before = text[index - 1] ?? "";
    const given = before === "[" ? plain?.replace(/\]\(.*/, "") : (plain ?? stressed);
    if (!given) return [];
    const written = given.replaceAll("\\ ", " ");
    const [, file, after, name, stop] = written.match(NAME_AND_REST) ?? [];
    const target = file ?? name ?? written;
    return { target, isQuoted: false, ...faultsOf(target, before, after ?? stop ?? "") };
  });
}

export const importsOf = byText((source): readonly Import[] => {
  if (!source.includes("@")) return [];
  return blankComments(source)
    .replace(FENCED, (code) => code.replace(/[^\n]/g, ""))
    .replaceAll("\0", " ")
    .split("\n")
    .flatMap((text, index) => importsInLine(text).map((own) => ({ ...own, line: index + 1 })));
});

/** The home folder is not known, so `~` stands for any. */
function names({ target }: Import, importer: string, path: string): boolean {
  return target.startsWith("~/")
    ? withSlashes(path).endsWith(target.slice(1))
    : resolveFrom(folderOf(importer), target) === withSlashes(path);
}

/** Those by which a file names this path. */
export function importsNaming(importer: Pick<HarnessFile, "path" | "text">, path: string): Import[] {
  return importsOf(importer.text).filter((one) => names(one, importer.path, path));
}

/** Those of the files that it imports, in any version of the client. */
export function importedBy(importer: HarnessFile, files: HarnessFile[]): HarnessFile[] {
  const followed = importsOf(importer.text).filter(({ fault, oldFault }) => !fault && !oldFault);
  return files.filter(({ path }) => followed.some((one) => names(one, importer.path, path)));
}

/** In any version of the client. */
export function importsFile(importer: Pick<HarnessFile, "path" | "text">, path: string): boolean {
  return importsNaming(importer, path).some(({ fault, oldFault }) => !fault && !oldFault);
}
