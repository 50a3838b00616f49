// A session's outcome, from its record and with no model. It is as masked as the contexts that it is given.

import { remarksOf } from "../../analysis/health/checks/corrections/remarks";
import { isOpen } from "../../model/alerts";
import { describeEnd } from "../../model/decision-words";
import { loadAs } from "../../model/facts";
import type { CheckOutcome, Incident, SessionOutcome, TurnOutcome } from "../../model/outcome";
import type { Remark } from "../../model/remarks";
import { inAgentLoop, type Round } from "../../model/rounds";
import type { Breach } from "../../model/rules";
import { isAutomatic, type Turn } from "../../model/session";
import type { SessionContexts } from "../../session/context/session-contexts";
import { checkDetail, turnDetail } from "../../session/details";
import { addWork, countWork, type Work, workOf } from "../../session/work";
import { changedAfter } from "../../session/work/files";
import { groupBy, sum } from "../../util/collections";
import { withoutMarks } from "../../util/format";
import { preview } from "../../util/text";
import { withoutWrappers } from "../../util/wrappers";
import { fileOutcome } from "./files";
import { costSpent, timeSpent } from "./spent";

const MAX_ASKED = 600;
const HASH_LINE = /^(ok\W{1,3})?([\da-f]{7,64})(?: (.+))?$/gm;

function endOf(turn: Turn, last: Round | undefined): Pick<TurnOutcome, "end" | "ending"> {
  const end = last ? last.end : turn.end;
  if (turn.rewound) return { end: "rewound", ending: "Rewound" };
  if (!end && !last) return { end: "no_request", ending: "" };
  if (!end) return { end: "open", ending: last?.error ?? "No end is on record" };
  if (end.by === "human") return { end: "interrupted", ending: describeEnd(end) };
  const isAnswer = !end.overruledBy && ["end_turn", "unknown"].includes(end.mechanism);
  if (isAnswer) return { end: "answered", ending: withoutMarks(last?.text ?? "") || describeEnd(end) };
  return { end: "stopped", ending: describeEnd(end) };
}

function turnsOf({ session }: SessionContexts, { files, commits }: Work): TurnOutcome[] {
  const byTurn = groupBy(session.rounds, ({ turn }) => turn);
  const turnOf = new Map(session.rounds.map(({ id, turn }) => [id, turn]));
  const committed = groupBy(commits, ({ round }) => turnOf.get(round));
  const changed = groupBy(
    files.flatMap(({ isOutside, touches }) => (isOutside ? [] : [...new Set(touches.map(({ round }) => round.turn))])),
    (turn) => turn,
  );
  return session.turns.map((turn) => {
    const { id, origin, from, prompt } = turn;
    const rounds = byTurn.get(id) ?? [];
    const last = rounds.findLast(({ kind }) => kind === "main");
    return {
      id,
      origin,
      from,
      prompt: withoutMarks(prompt),
      ...endOf(turn, last),
      round: last?.id,
      rounds: rounds.filter(inAgentLoop).length,
      files: changed.get(id)?.length ?? 0,
      commits: committed.get(id)?.length ?? 0,
      cost: rounds.some(({ cost }) => cost) ? sum(rounds, ({ cost }) => cost ?? 0) : null,
    };
  });
}

/** The first prompt that the model went to work on. */
function askedIn({ session, load }: SessionContexts): SessionOutcome["asked"] {
  const worked = new Set(session.rounds.filter(inAgentLoop).map(({ turn }) => turn));
  const prompted = session.turns.filter(({ prompt }) => prompt !== "");
  const turn = prompted.find((own) => worked.has(own.id) && !isAutomatic(own)) ?? prompted[0];
  if (!turn) return undefined;
  const text = withoutWrappers(turnDetail({ ...turn, hooks: [] }, load).prompt) || turn.prompt;
  return { text: withoutMarks(preview(text, MAX_ASKED)), turn: turn.id };
}

function checksOf({ load }: SessionContexts, { files, verdicts }: Work): CheckOutcome[] {
  return verdicts
    .toSorted((a, b) => Number(b.verdict === "failed") - Number(a.verdict === "failed"))
    .map(({ last, unclear, ...verdict }) => ({
      ...verdict,
      round: last.round.id,
      // Of a line with several checks, the output does not tell whose words are whose.
      line: last.call.effects?.checks?.length === verdict.runs.length ? checkDetail(last.call, load)?.line : undefined,
      editedAfter: changedAfter(files, last.position).map(({ path, touches }) => ({
        path,
        round: (touches.at(-1) ?? last).round.id,
      })),
      unclear: unclear?.round.id,
    }));
}

/** Where git's own line is missing, a wrapper's `ok HASH` or a log after the commit may tell its hash. */
function commitsOf({ session, load }: SessionContexts, { commits }: Work): Work["commits"] {
  const rounds = new Map(session.rounds.map((round) => [round.id, round]));
  return commits.map((commit) => {
    const { hash, subject = "", round } = commit;
    const call = rounds.get(round)?.toolCalls.find(({ effects }) => effects?.quietCommits?.includes(subject));
    if (hash || !call) return commit;
    const lines = [...(loadAs(load, "result", call.refs.result)?.content ?? "").matchAll(HASH_LINE)];
    const isOnly = call.effects?.quietCommits?.length === 1;
    return { ...commit, hash: lines.find(([, ok, , rest]) => (ok ? isOnly && !rest : rest === subject))?.[2] };
  });
}

const DID: Record<Remark["kind"], string> = {
  asked: "You said",
  refused: "You refused a call",
  interrupted: "You interrupted",
  undone: "You said",
};

function incidentsOf(contexts: SessionContexts, breaches: Breach[]): Incident[] {
  const { alerts, rounds } = contexts.session;
  const corrections = remarksOf(contexts, contexts.known).list.filter(({ objects }) => objects);
  const all = [
    ...alerts.filter(isOpen).map(({ message, round }) => ({ kind: "alert" as const, text: message, round })),
    ...breaches.map(({ rule: { path, line, text }, round }) => ({
      kind: "breach" as const,
      text: `Broke ${path}:${line}${text && `: ${withoutMarks(preview(text))}`}`,
      round,
    })),
    ...corrections.map(({ kind, text, round }) => ({
      kind: "correction" as const,
      text: text
        ? `${DID[kind]}: “${preview(text)}”`
        : kind === "undone"
          ? "Work was undone after your prompt"
          : DID[kind],
      round,
    })),
  ];
  const positions = new Map(rounds.map(({ id }, index) => [id, index]));
  all.sort((a, b) => (positions.get(a.round) ?? 0) - (positions.get(b.round) ?? 0));
  return [...groupBy(all, ({ text }) => text).values()].flatMap((alike) =>
    alike.slice(0, 1).map((first) => ({ ...first, times: alike.length })),
  );
}

export function outcomeOf(contexts: SessionContexts, breaches: Breach[] = []): SessionOutcome {
  const { session, load } = contexts;
  const work = workOf(session);
  return {
    session: session.id,
    asked: askedIn(contexts),
    counts: countWork(addWork(session, undefined, work)),
    turns: turnsOf(contexts, work),
    files: work.files
      .map((file) => fileOutcome(file, load))
      .sort((a, b) => Number(!b.isOutside) - Number(!a.isOutside) || b.added + b.removed - a.added - a.removed),
    commits: commitsOf(contexts, work),
    pulls: work.pulls,
    checks: checksOf(contexts, work),
    incidents: incidentsOf(contexts, breaches),
    time: timeSpent(session),
    cost: costSpent(session),
  };
}
