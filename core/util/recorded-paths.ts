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
