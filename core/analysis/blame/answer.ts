// A session to an author, and the answer in words.

import type { Summary, Turn } from "../../model/session";
import { compareText, groupBy, maxBy, sum } from "../../util/collections";
import { formatDate, plural } from "../../util/format";
import { baseName } from "../../util/text";
import { type Author, BASES, type Basis, type BlameStep, type Credit, type Target } from "./vocabulary";

const FILES_NAMED = 3;

const HOW_KNOWN: Record<Basis, string> = {
  hash: "Git printed the commit's hash in this session.",
  edit: "Its edits of the file succeeded.",
  subject: "It made a commit whose subject is in this one's message.",
  time: "It told git to commit at that very time.",
  content: "The text is what its edits wrote.",
};

/** The call that says most: a commit, or else the last. */
function leading(credits: Credit[]): Credit | undefined {
  const strongest = BASES.find((basis) => credits.some((credit) => credit.basis === basis));
  return maxBy(credits.filter(({ basis }) => basis === strongest).reverse(), ({ write }) => write.at);
}

function stepOf(credits: Credit[], turns: Turn[]): BlameStep[] {
  const write = leading(credits)?.write;
  if (!write) return [];
  const { round, at, steer } = write;
  const prompt = turns.find(({ id }) => id === write.turn)?.prompt ?? "";
  const files = [...new Set(credits.flatMap(({ path }) => path ?? []))];
  const lines = sum(credits, (credit) => credit.lines ?? 0) || undefined;
  return [{ round, at, prompt, steer, files, lines, committed: write.kind === "commit" || undefined }];
}

export function authorsOf(
  credits: Credit[],
  load: (id: string) => (Summary & { turns: Turn[] }) | undefined,
): Author[] {
  const inTime = credits.toSorted((a, b) => a.write.at - b.write.at);
  const authors = [...groupBy(inTime, ({ write }) => write.session)].flatMap(([id, own]): Author[] => {
    const session = load(id);
    const basis = leading(own)?.basis;
    const [lead] = stepOf(own, session?.turns ?? []);
    if (!session || !lead || !basis) return [];
    const { round, prompt, steer, at } = lead;
    const certainty = basis === "hash" || basis === "edit" ? "reported" : "inferred";
    const asked = groupBy(own, ({ write }) => JSON.stringify([write.turn, write.steer]));
    const steps = [...asked.values()].flatMap((alike) => stepOf(alike, session.turns));
    const { title, harness } = session;
    return [{ session: id, round, prompt, certainty, basis, steer, at, title, harness, steps }];
  });
  return authors.sort((a, b) => b.at - a.at || compareText(a.session, b.session));
}

export function howKnown({ basis }: Author, { kind }: Target): string {
  return kind === "line" && basis === "hash" ? "It wrote the line, and made the commit that has it." : HOW_KNOWN[basis];
}

export function nameOf({ kind, path, line, commit }: Target): string {
  return kind === "commit" ? `commit ${commit?.hash.slice(0, 7)}` : `${path}${line ? `:${line}` : ""}`;
}

/** Such as "Changed 12 lines in a.ts and b.ts, and committed". */
export function describeStep({ files, lines, committed }: BlameStep): string {
  const named =
    files.length > FILES_NAMED
      ? [...files.slice(0, FILES_NAMED - 1), plural(files.length - FILES_NAMED + 1, "more file")]
      : files;
  const where = new Intl.ListFormat("en-GB").format(files.length > 1 ? named.map(baseName) : named);
  if (files.length === 0) return "Committed";
  return `${lines ? `Changed ${plural(lines, "line")} in` : "Wrote to"} ${where}${committed ? ", and committed" : ""}`;
}

/** `firstAt` is when the project's first session on record began. */
export function answerOf(target: Target, authors: Author[], firstAt: number | undefined): string {
  const [name, { kind, commit }] = [nameOf(target), target];
  if (authors.length > 0) {
    const who = authors.length === 1 ? "One session" : plural(authors.length, "session");
    const isSure = authors.some(({ certainty }) => certainty === "reported");
    return `${who} ${isSure ? "" : "probably "}wrote ${kind === "file" ? "to " : ""}${name}.`;
  }
  const none = `No recorded session is known to have written ${name}.`;
  if (firstAt === undefined) return `${none} No session of this project is on record.`;
  if (commit?.at !== undefined && commit.at < firstAt)
    return `No recorded session wrote ${name}. It is older than the project's first session on record, of ${formatDate(firstAt)}.`;
  if (commit?.isMerge && kind === "commit") return `${none} It is a merge: ask about the commits that it brings in.`;
  return `${none} It may be the work of a person, a script or a session that is not on record.`;
}
