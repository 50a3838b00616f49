/** Where `claude --worktree` and isolated subagents put a worktree, below the main checkout. */
const WORKTREE = /^(.+)[\\/]\.claude[\\/]worktrees[\\/][^\\/]+$/;

/** The main checkout, if the folder is by its path one of Claude Code's worktrees. */
export function ownerOfWorktree(folder: string): string | undefined {
  return folder.match(WORKTREE)?.[1];
}
