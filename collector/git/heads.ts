// Which commit a work tree was on at some time in the past.

import type { Step } from "../../core/session/work-tree";
import { append, firstOf, once } from "../../core/util/collections";
import { remembered } from "../../core/util/memo";
import type { History } from "./history";
import { gitLines } from "./run";

/** `isHere`: it may have been this very clone, whose reflog then knows. */
export type Clues = Omit<Step, "edit"> & { isHere: boolean };

interface Move {
  at: number;
  hash: string;
}

export const USUAL_BRANCHES = ["refs/remotes/origin/HEAD", "refs/heads/main", "refs/heads/master", "HEAD"];

/** Where each branch has stood, the earliest first. HEAD's log still tells of branches that were deleted. */
function readReflog({ repository }: History): Map<string, Move[]> {
  const args = ["log", "--walk-reflogs", "--date=unix", "--format=%H%x00%gD%x00%gs", "--branches", "HEAD", "--"];
  const moves = new Map<string, Move[]>();
  let current: string | undefined;
  for (const line of gitLines(repository, args).reverse()) {
    const [hash = "", selector = "", action = ""] = line.split("\0");
    const [, ref = "", seconds] = selector.match(/^(?:refs\/heads\/)?(.+)@\{(\d+)\}$/) ?? [];
    if (ref === "HEAD") current = action.match(/^checkout: moving from \S+ to (\S+)$/)?.[1] ?? current;
    const branch = ref === "HEAD" ? current && `HEAD on ${current}` : ref;
    if (branch) append(moves, branch, { at: Number(seconds) * 1000, hash });
  }
  return moves;
}

export class Heads {
  private readonly found = new Map<string, string>();
  private readonly reflog = once(() => readReflog(this.history));

  constructor(private readonly history: History) {}

  /** Never a commit that was made later. Undefined before the first. */
  at(clues: Clues): string | undefined {
    const { history } = this;
    const own = this.logged(clues) ?? this.tipFor(clues);
    // A branch that git has lost was most likely cut from the main one, and got nothing that was merged there later.
    const tip = own ?? firstOf(USUAL_BRANCHES, (ref) => history.refs.get(ref));
    const until = own || !clues.branch ? clues.at : clues.since;
    for (const hash of tip ? history.lineOf(tip) : []) {
      if ((history.commits.get(hash)?.at ?? history.since) <= until) return hash;
    }
    return undefined;
  }

  /** Whether this clone was already in use then. */
  existedAt(at: number): boolean {
    return [...this.reflog().values()].some((moves) => moves.some((move) => move.at <= at));
  }

  /** The commit from which to go back. */
  private tipFor({ head, earlier, later, branch }: Clues): string | undefined {
    const { history } = this;
    const find = (start: string): string | undefined =>
      remembered(this.found, start, () => history.find(start)?.hash ?? "") || undefined;
    const reached = firstOf([...earlier, ...(head ? [head] : [])], find);
    // Where a client reports its commit, a branch that is further on may only not have been pulled.
    if (reached && head) return reached;
    const ahead = firstOf(later, find) ?? this.tipOf(branch);
    // After a rebase, the branch has commits that the work tree then lacked.
    return ahead && (!reached || [...history.lineOf(ahead)].includes(reached)) ? ahead : reached;
  }

  private logged({ at, branch, isHere }: Clues): string | undefined {
    if (!isHere || !branch) return undefined;
    const latestOf = (name: string): Move | undefined =>
      this.reflog()
        .get(name)
        ?.findLast((move) => move.at <= at);
    return (latestOf(branch) ?? latestOf(`HEAD on ${branch}`))?.hash;
  }

  /** A branch that was merged and deleted lives on in the merge that names it. */
  private tipOf(branch: string | undefined): string | undefined {
    const { refs, commits } = this.history;
    if (!branch) return undefined;
    const remote = [...refs.keys()].find((ref) => ref.replace(/^refs\/remotes\/[^/]+\//, "") === branch);
    const named = refs.get(`refs/heads/${branch}`) ?? (remote && refs.get(remote));
    if (named) return named;
    const merge = [...commits.values()].find(({ parents, subject }) => {
      const merged = subject.match(/^Merge (?:branch '([^']+)'|pull request #\d+ from [^/\s]+\/(\S+))/);
      return parents.length > 1 && (merged?.[1] ?? merged?.[2]) === branch;
    });
    return merge?.parents[1];
  }
}
