import type { Piece } from "../../../model/context";
import type { HarnessFile } from "../../../model/evidence";
import type { SourceKind } from "../../../model/sources";
import { locateLines } from "../../../protocols/wire/file-lines";
import { bodyStart } from "../../../util/markdown-file";

/** A shorter text could stand in a prompt by chance. */
const MIN_BODY_CHARS = 12;

const KIND_OF_ROLE: Partial<Record<HarnessFile["role"], SourceKind>> = { agent: "agent", output_style: "output_style" };

/** Takes the text of any of these files out of a piece that holds it whole. */
export function splitOutBodies(piece: Piece, files: HarnessFile[]): Piece[] {
  for (const file of files) {
    // Arguments are filled in, so such a text is known by what precedes the first of them.
    const [fixed = "", ...rest] = file.text
      .slice(bodyStart(file.text))
      .replaceAll("\r\n", "\n")
      .trim()
      .split(/\$ARGUMENTS|\$\d|!`|\[masked\]/);
    const start = fixed.length < MIN_BODY_CHARS ? -1 : piece.text.indexOf(fixed);
    if (start < 0) continue;
    const end = rest.length > 0 && piece.part === "messages" ? piece.text.length : start + fixed.length;
    const kind = KIND_OF_ROLE[file.role] ?? "skill";
    const own: Piece = {
      ...piece,
      text: piece.text.slice(start, end),
      source: { kind, path: file.path },
      label: file.role.replace("_", " "),
      certainty: "inferred",
    };
    const located = locateLines(
      own,
      [0, own.text.length],
      files.filter(({ path }) => path === file.path),
      { placeholder: PLACEHOLDER },
    );
    const around = (text: string): Piece[] =>
      text === ""
        ? []
        : splitOutBodies(
            { ...piece, text },
            files.filter(({ path }) => path !== file.path),
          );
    return [...around(piece.text.slice(0, start)), ...located, ...around(piece.text.slice(end))];
  }
  return [piece];
}

/** What the client fills in before it sends a command or a skill. */
export const PLACEHOLDER = /\$ARGUMENTS(?:\[\d+\])?|\$\d|\$\{CLAUDE_\w+\}|!`[^`]+`/;
