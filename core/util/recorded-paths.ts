// Paths as a session recorded them, which may be those of another platform than this one.

export function withSlashes(path: string): string {
  return path.replaceAll("\\", "/");
}

export function folderOf(path: string): string {
  return withSlashes(path).replace(/\/[^/]*$/, "");
}

export function isWithin(folder: string, path: string): boolean {
  return withSlashes(path).startsWith(`${withSlashes(folder)}/`);
}

export function resolveFrom(folder: string, path: string): string {
  const joined = /^(\/|\w:)/.test(withSlashes(path)) ? path : `${folder}/${path}`;
  const parts: string[] = [];
  for (const part of withSlashes(joined).split("/")) {
    if (part === "..") parts.pop();
    else if (part !== ".") parts.push(part);
  }
  return parts.join("/");
}

/** With a leading `~` spelt out. */
export function withHome(path: string, home: string): string {
  return path.replace(/^~(?=\/|$)/, () => home);
}

/** The main checkout, if a folder is where agents put their worktrees: `.NAME/worktrees/BRANCH` below it. */
export function ownerOfWorktree(folder: string): string | undefined {
  return folder.match(/^(.+)[\\/]\.(?!git\b)[\w-]+[\\/]worktrees[\\/][^\\/]+$/)?.[1];
}

/** With slashes: empty for the folder itself, and undefined for a path outside. Windows spells a path in any case. */
export function pathBelow(folder: string, path: string): string | undefined {
  const [start, whole] = [`${withSlashes(folder).replace(/\/+$/, "")}/`, `${withSlashes(path).replace(/\/+$/, "")}/`];
  const given = whole.slice(0, start.length);
  const isBelow = /^\w:/.test(start) ? given.toLowerCase() === start.toLowerCase() : given === start;
  return isBelow ? whole.slice(start.length, -1) : undefined;
}

/** The folder and those above it, spelt as it is, the nearest first. The disk's root is not among them. */
export function foldersUp(folder: string): string[] {
  const ends = [...folder.matchAll(/[^\\/]+/g)].filter(([name]) => !/^\w:$/.test(name));
  return ends.map((name) => folder.slice(0, name.index + name[0].length)).reverse();
}

/** The widest first, each with its slash. */
export function foldersOf(path: string): string[] {
  return [...path.matchAll(/(?<=.)\//g)].map(({ index }) => path.slice(0, index + 1));
}
