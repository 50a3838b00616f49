// Who started each turn and agent, and whose each marked text is, as the captures' notes give it.

import { basename } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { json } from "./in-process";

/** `turns` are those with a request, and `threads` each agent's role with the tool that started it. */
const TRUTH = {
  teams: {
    turns: ["human", "model builder", "model builder", "model builder"],
    threads: ["teammate Agent"],
    messages: ["team-lead: MARK-LEAD-MESSAGE One more thing."],
    texts: {
      "MARK-LEAD-BRIEF": "message",
      "MARK-MATE-MESSAGE": "message",
      "MARK-LEAD-MESSAGE": "message",
      "MARK-IDLE-HOOK": "hook",
    },
  },
  "teams-panes": {
    turns: ["human", "model linter", "model team-lead"],
    texts: { "MARK-LEAD-BRIEF": "message" },
    team: 2,
  },
  workflow: {
    turns: ["host", "rule"],
    threads: Array(3).fill("workflow Workflow"),
    texts: { "MARK-FLOW-A": "message" },
  },
  goal: { turns: ["host"], verdicts: [false, true] },
  scheduled: { turns: ["human", "rule"], texts: { "MARK-CRON": "message" } },
  "fork-subagent": {
    turns: ["host", "rule", "rule"],
    threads: ["fork Agent", "subagent Agent"],
    texts: { "TASK-F": "message" },
  },
  rewind: { turns: ["human", "human rewound", "human", "human"] },
  "mod-context": { turns: ["host", "rule muse"] },
};

function foundIn(sessions) {
  const [rounds, threads] = ["rounds", "threads"].map((key) => sessions.flatMap((session) => session[key]));
  const calls = rounds.flatMap(({ toolCalls }) => toolCalls);
  const marks = rounds.flatMap((round) => round.marks);
  // A branch repeats the turns of the session that it came from.
  const turns = new Map(sessions.flatMap((session) => session.turns).map((turn) => [turn.id, turn]));
  return {
    turns: [...turns.values()]
      .filter(({ id }) => rounds.some(({ turn, kind }) => turn === id && kind === "main"))
      .map(({ start, from, rewound }) => [start.by, from, rewound && "rewound"].filter(Boolean).join(" ")),
    threads: threads.map(
      ({ role = "subagent", parentCall }) => `${role} ${calls.find(({ id }) => id === parentCall)?.tool}`,
    ),
    messages: marks.flatMap(({ kind, from, text }) => (kind === "message" ? `${from}: ${text}` : [])),
    verdicts: marks.flatMap(({ goal }) => (goal ? [goal.met] : [])),
    team: Math.min(...sessions.map(({ team }) => team?.members.length ?? 0)),
  };
}

export function checkStarters(sandbox, { name }, sessions, channels, tally) {
  const truth = TRUTH[basename(name)];
  if (!truth || sessions.length === 0) return;
  const found = foundIn(sessions);
  const isWhole = channels.includes("transcript") || channels.includes("wire");
  for (const [key, none] of Object.entries({ turns: [], threads: [], messages: [], verdicts: [], team: 0 })) {
    const isRight = isDeepStrictEqual(found[key], truth[key] ?? none);
    const label = `${name} ${key}: ${JSON.stringify(found[key])}`;
    if (isWhole) tally.require("agents and turns", isRight, label);
    else tally.count("agents and turns", isRight);
    if (!isWhole && !isRight) tally.misses.push(label);
  }
  const alerts = sessions.flatMap((session) => session.alerts).filter(({ level }) => level === "alert");
  tally.require("no false alert", alerts.length === 0, `${name} ${alerts.map(({ message }) => message)}`);
  if (!isWhole || !truth.texts) return;
  const pieces = sessions
    .flatMap(({ rounds }) => rounds.filter(({ kind }) => kind !== "auxiliary"))
    .flatMap(({ id }) => json(sandbox, "context", id).pieces)
    .filter(({ source }) => source.kind !== "model" && source.kind !== "tool_result");
  for (const [token, kind] of Object.entries(truth.texts)) {
    const kinds = [...new Set(pieces.filter(({ text }) => text.includes(token)).map(({ source }) => source.kind))];
    tally.require("relayed texts", isDeepStrictEqual(kinds, [kind]), `${name} ${token} is ${kind}, not ${kinds}`);
  }
}
