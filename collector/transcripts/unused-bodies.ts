// Plugins may bring megabytes of skills, which an import would otherwise store and read again for every session.

import type { HarnessFile } from "../../core/model/evidence";
import { type Fact, factsOf } from "../../core/model/facts";
import { isInstalled } from "../../core/model/snapshots";
import { sum } from "../../core/util/collections";
import { bodyStart } from "../../core/util/markdown-file";

const MAX_CHARS = 100_000;

const isInvocable = (file: HarnessFile): boolean =>
  isInstalled(file) && ["skill", "command", "agent"].includes(file.role);

/** Where they are large, those that a past session never named keep only their front matter. */
export function withoutUnusedBodies(files: HarnessFile[], facts: () => readonly Fact[]): HarnessFile[] {
  if (sum(files.filter(isInvocable), ({ text }) => text.length) <= MAX_CHARS) return files;
  const all = facts();
  const said = [
    ...factsOf(all, "call").map(({ target, delegatesTo }) => delegatesTo ?? target),
    ...factsOf(all, "prompt").map(({ prompt }) => prompt.preview),
  ];
  const named = new Set(
    said.map((words) =>
      words
        .match(/^\/?(\S+)/)?.[1]
        ?.split(":")
        .at(-1),
    ),
  );
  return files.map((file) => {
    const end = isInvocable(file) && !named.has(file.listedAs?.split(":").at(-1)) ? bodyStart(file.text) : 0;
    return end > 0 ? { ...file, text: file.text.slice(0, end) } : file;
  });
}
