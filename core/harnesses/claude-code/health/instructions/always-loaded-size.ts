import type { Part } from "../../../../model/health";
import type { Check, Detection, Subject } from "../../../../model/interfaces/check";
import { sum } from "../../../../util/collections";
import { formatTokens } from "../../../../util/format";

const NOTABLE_TOKENS = 10_000;
const EXCESSIVE_TOKENS = 20_000;

function advice({ kind }: Part): string {
  if (kind === "rule") return "Give the largest rules `paths:`, so that they load only with the files they are about.";
  return "Move what only some tasks need into skills, rules with `paths:`, or documents that are linked and not imported.";
}

function run({ parts }: Subject): Detection[] {
  // The client holds the list of skills to a budget of its own.
  const loaded = parts
    .filter(({ kind, tokens }) => tokens.always > 0 && ["instructions", "rule", "memory", "pitfalls"].includes(kind))
    .toSorted((a, b) => b.tokens.always - a.tokens.always);
  const total = sum(loaded, ({ tokens }) => tokens.always);
  const [largest] = loaded;
  if (!largest || total < NOTABLE_TOKENS) return [];
  const sizes = loaded.slice(0, 5).map(({ name, tokens }) => `${name} ${formatTokens(tokens.always)}`);
  return [
    {
      severity: total < EXCESSIVE_TOKENS ? "info" : "warning",

      path: largest.path,
      about: "always-loaded text",
      message: `About ${formatTokens(total)} tokens of instructions are sent with every request.`,
      evidence: `The largest: ${sizes.join(", ")}.`,
      fix: advice(largest),
    },
  ];
}

export const alwaysLoadedSize: Check = {
  name: "always-loaded-size",
  title: "Much always-loaded text",
  description:
    "The instruction files, their imports, the rules without `paths` and the memory index, yours and the project's together, come to an estimated 10,000 tokens (info) or 20,000 (a warning). They take that room in every request.",
  reads: "files",
  pricedBy: "costly-instructions",
  run,
};
