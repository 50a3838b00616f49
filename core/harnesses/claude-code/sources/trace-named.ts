// Skills, commands and agents reach the model by their names, and several files may have one name.

import type { HarnessFile } from "../../../model/evidence";
import type { Piece } from "../../../model/vocabulary";
import { text } from "../../../util/json";
import { lineAt } from "../../../util/markdown-file";
import { withSlashes } from "../../../util/recorded-paths";
import { clientFrontMatter } from "../common/front-matter";
import { namesOf } from "../common/instruction-files";

const TELLING_CHARS = 40;

/** The one that the client prefers comes first. `a:b` is a command in a subfolder, or else a plugin's. */
export function filesNamed(files: HarnessFile[], roles: HarnessFile["role"][], name = ""): HarnessFile[] {
  const isNamed = (file: HarnessFile): boolean =>
    name.includes(":")
      ? withSlashes(file.path).endsWith(`/commands/${name.replaceAll(":", "/")}.md`)
      : namesOf(file).includes(name);
  const isPreferred = ({ role, scope }: HarnessFile): boolean =>
    scope === (role === "skill" || role === "command" ? "user" : "project");
  return files
    .filter((file) => roles.includes(file.role) && isNamed(file))
    .sort((a, b) => Number(isPreferred(b)) - Number(isPreferred(a)));
}

/** A list has an entry for each skill or agent, made from the description in its front matter. */
export function traceList(piece: Piece, files: HarnessFile[]): Piece[] {
  const roles: HarnessFile["role"][] = piece.source.kind === "skill" ? ["skill", "command"] : ["agent"];
  const startOf = (words: string): string => words.replace(/\s+/g, " ").trim().slice(0, TELLING_CHARS);
  return piece.text.split(/^(?=- [\w:.-]+: )/m).map((entry) => {
    const describes = (file: HarnessFile): boolean => {
      const description = text(clientFrontMatter(file.text).fields.description);
      return !description || entry.replace(/\s+/g, " ").includes(startOf(description));
    };
    const file = filesNamed(files, roles, entry.match(/^- ([\w:.-]+): /)?.[1]).find(describes);
    if (!file) return { ...piece, text: entry };
    const line = lineAt(file.text, Math.max(0, file.text.search(/^description:/m)));
    return {
      ...piece,
      text: entry,
      source: { ...piece.source, path: file.path, line },
      reason: "its description is always listed",
    };
  });
}

/** The command that a piece is the text of: it follows the command's name at once. */
export function commandBehind(piece: Piece, previous: Piece | undefined): string | undefined {
  const isText = piece.label === "expansion" || (piece.source.kind === "user" && piece.certainty === "inferred");
  const follows = isText && previous?.message === piece.message && !piece.text.startsWith("<command-");
  return follows
    ? previous?.text.match(/^(?:<command-message>.*<\/command-message>\s*)?<command-name>\/?(.+?)<\/command-name>/)?.[1]
    : undefined;
}
