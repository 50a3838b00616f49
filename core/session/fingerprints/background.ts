// A command that outlasts its call. The call's result names a job, and a later call or notice tells how it ended.

import type { Action } from "../../model/actions";
import { type Fact, type FactOf, factsOf } from "../../model/facts";
import type { CallFingerprint, ResultFingerprint } from "../../model/fingerprints";
import { extended, groupBy } from "../../util/collections";

const NOTICE_CHARS = 400;
const JOB_FIELD = /^(?:session|task|bash|shell|job)_?id$/i;
const RUNNING =
  /^(?:Command (?:running in|was|did not complete).{0,80}?background.{0,60}?\bID: |Process running with session ID |<command (?:with|started in.{0,30} with) shellId: (?!\S+ (?:completed|stopped))|Script running with cell ID )([\w-]{1,60})|^<status>(?:running|pending|killed|stopped)<\/status>/m;
const EXIT_FIRST = /^Exit code (-?\d{1,3})\b|\n<exit_code>(-?\d{1,3})<\/exit_code>/;
const EXIT_LAST = /\bexit code:? (-?\d{1,3})[>\]]$/;

export function jobAskedFor(tool: string, action: Action): string | undefined {
  if (action.kind !== "other" || /stop|kill/i.test(tool)) return undefined;
  return action.fields.find(({ name }) => JOB_FIELD.test(name))?.value;
}

/** What the harness says before or after the output. */
export function jobStateIn(text: string): Pick<ResultFingerprint, "running" | "job" | "exitCode"> {
  const [opening, closing] = [text.slice(0, NOTICE_CHARS), text.slice(-NOTICE_CHARS)];
  const [, plain, tagged] = opening.match(EXIT_FIRST) ?? closing.match(EXIT_LAST) ?? [];
  const code = plain ?? tagged;
  const [notice, job] = opening.match(RUNNING) ?? closing.match(RUNNING) ?? [];
  return { running: notice ? true : undefined, job, exitCode: code === undefined ? undefined : Number(code) };
}

/** The output came in parts, so the last shows its end at most. A failure in any part counts. */
function endingOf(parts: ResultFingerprint[], last: ResultFingerprint): ResultFingerprint {
  const failed = last.summary?.failed ?? (parts.some(({ summary }) => summary?.failed) ? "somewhere" : undefined);
  const silent = parts.every(({ summary }) => summary?.silent) || undefined;
  return {
    ...last,
    gist: undefined,
    lines: undefined,
    commits: parts.some(({ commits }) => commits) ? parts.flatMap(({ commits }) => commits ?? []) : undefined,
    summary: { ...last.summary, failed, silent },
  };
}

export const needsEnding = (call: CallFingerprint | undefined): boolean =>
  Boolean(call?.checkLine) || call?.commits === "surely";

/** Gives each check or commit that went on in the background the ending that a later call fetched, or else its notice. */
export function withEndings(facts: Fact[]): Fact[] {
  const results = factsOf(facts, "result");
  if (!results.some(({ fingerprint }) => fingerprint?.job)) return facts;
  const asked = new Map(factsOf(facts, "call").flatMap(({ call, fingerprint: own }) => (own ? [[call, own]] : [])));
  const ended = new Map<Fact, Fact>();
  const notices = new Map(factsOf(facts, "job").map(({ job, fingerprint }) => [job, fingerprint]));
  const end = (start: FactOf<"result">, parts: ResultFingerprint[], last: ResultFingerprint): void => {
    const fingerprint = start.fingerprint && { ...start.fingerprint, ending: endingOf(parts, last) };
    ended.set(start, extended(start, { fingerprint }));
  };
  const byJob = groupBy(results, ({ call, channel, fingerprint }) => {
    const job = asked.get(call)?.job ?? fingerprint?.job;
    return job && `${channel} ${job}`;
  });
  for (const own of byJob.values()) {
    // A job's name may be used again once it has ended.
    let start: (typeof own)[number] | undefined;
    let parts: ResultFingerprint[] = [];
    for (const result of own) {
      const { call, fingerprint, isError = false } = result;
      const input = asked.get(call);
      if (!input?.job) [start, parts] = [needsEnding(input) ? result : undefined, []];
      // An error with no exit code is that of the call which asked.
      if (!start?.fingerprint || !fingerprint || (isError && fingerprint.exitCode === undefined)) continue;
      parts.push(fingerprint);
      if (fingerprint.running) continue;
      end(start, parts, fingerprint);
      start = undefined;
    }
    const notice = notices.get(start?.fingerprint?.job ?? "");
    if (start && notice) end(start, parts, notice);
  }
  return facts.map((fact) => ended.get(fact) ?? fact);
}
