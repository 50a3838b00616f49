// The earlier texts of some files, on the branch that is checked out.

import { readBlobs } from "./blobs";
import { gitLines, readGit } from "./run";

export interface CommittedText {
  path: string;
  commit: string;
  at: number;
  text: string;
}

const MAX_COMMITS = 400;

/** The latest first. `paths` are from the repository's root. */
export function committedTexts(repository: string, paths: string[], maxBytes: number): CommittedText[] {
  if (paths.length === 0) return [];
  const wanted = ["HEAD", "--", ...paths].join("\n");
  const commits = gitLines(repository, ["rev-list", "--timestamp", `-${MAX_COMMITS}`, "--stdin"], `${wanted}\n`);
  const times = new Map(commits.map((line) => [line.slice(line.indexOf(" ") + 1), Number.parseInt(line, 10) * 1000]));
  const args = ["diff-tree", "--stdin", "--root", "-m", "-r", "-z", "--no-renames", "--", ...paths];
  const fields =
    readGit(repository, args, `${[...times.keys()].join("\n")}\n`)
      ?.toString()
      .split("\0") ?? [];
  const versions: (Omit<CommittedText, "text"> & { blob: string })[] = [];
  let commit = "";
  for (let index = 0; index < fields.length; index++) {
    const field = fields[index] ?? "";
    const [, mode = "", , blob = ""] = field.split(" ");
    if (!field.startsWith(":")) commit = field;
    else if (mode.startsWith("100"))
      versions.push({ path: fields[++index] ?? "", commit, at: times.get(commit) ?? 0, blob });
    else index++;
  }
  const texts = readBlobs(repository, new Set(versions.map(({ blob }) => blob)), maxBytes);
  return versions.flatMap(({ blob, ...version }) => {
    const text = texts.get(blob);
    return text === undefined ? [] : { ...version, text };
  });
}
