// Whole projects' histories: each row is read or listed, and nothing that a person typed or a hook complained of is lost.

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { harnessOfLog } from "../../core/session/transcript";
import { groupBy, uniqueBy } from "../../core/util/collections";
import { isObject, parseJson } from "../../core/util/json";
import { Sandbox } from "../support/sandbox";
import { checkNoDrift } from "./checks";
import { expectedIn, squeezed } from "./history-oracle";
import { json } from "./in-process";
import { kindOf, UNUSED_ROWS } from "./unused-rows";

const LOGS = ["claude/projects", "other"];
/** A shorter text, such as "yes", may well be typed again. */
const TELLING_CHARS = 20;

/** `folder` is one project, or holds several. */
export function projectsIn(folder) {
  const places = existsSync(folder) ? [folder, ...readdirSync(folder).map((name) => join(folder, name))] : [];
  return places.filter((place) => existsSync(join(place, LOGS[0])));
}

function logsIn(folder) {
  return readdirSync(folder, { recursive: true }).flatMap((name) =>
    name.endsWith(".jsonl") ? join(folder, name) : [],
  );
}

/** Of a session as `show --json` prints it. */
function shownIn({ id, turns, rounds }) {
  const steps = [...turns, ...rounds];
  const marks = steps.flatMap((step) => step.marks).filter(({ kind }) => /^(steer|queued|std)/.test(kind));
  const said = rounds.flatMap((round) => round.toolCalls).flatMap(({ decision }) => decision.said ?? []);
  const broken = steps.flatMap((step) => step.hooks).filter(({ outcome }) => /^(failed|blocked)$/.test(outcome));
  return [
    ...turns.map(({ origin, prompt }) => ({ as: origin === "task" ? "task" : "turn", text: prompt })),
    ...marks.map(({ kind, text }) => ({ as: kind, text })),
    ...said.map((text) => ({ as: "said", text })),
    ...broken.map(({ stdout, stderr }) => ({ as: "hook", text: `${stdout} ${stderr}` })),
  ].map(({ as, text }) => ({ session: id, as, text: squeezed(text) }));
}

function checkTexts(expected, shown, tally, count) {
  const rowsWith = (kind, text) => expected.filter((other) => other.kind === kind && other.text === text).length;
  for (const { kind, text, session } of expected) {
    const label = `${session ?? "other"}: ${kind}: ${text.slice(0, 80)}`;
    const places = shown.filter((own) => (own.as === "hook") === (kind === "hook errors") && own.text.includes(text));
    const added = shown.filter((own) => /^(steer|queued)$/.test(own.as) && own.text === text);
    const [queued, withdrawn, prompted] = ["queued prompts", "withdrawn", "prompts"].map((own) => rowsWith(own, text));
    if (kind === "withdrawn")
      tally.require("withdrawn prompts are not shown", added.length <= queued - withdrawn, label);
    else if (kind !== "queued prompts" || queued > withdrawn)
      tally.require(`${kind} are shown`, places.length > 0, label);
    if (kind === "queued prompts" && prompted >= queued && text.length > TELLING_CHARS)
      tally.require("queued prompts are shown once", added.length === 0, label);
    count(kind);
  }
  for (const { as, text, session } of shown.filter((own) => /^(steer|queued|said)$/.test(own.as))) {
    const isTyped = expected.some((own) => own.kind !== "hook errors" && text.includes(own.text));
    tally.require("what is shown as typed was typed", isTyped, `${session}: ${as}: ${text.slice(0, 80)}`);
    count(`shown as ${as}`);
  }
}

/** A row's place in the chain, and the project that each row names, are no use of what it has to say. */
function isUsed(reader, row, path, line) {
  const saysSomething = (fact) =>
    fact.type === "entry" ? fact.role || fact.resets : fact.type !== "session" || !row.uuid || fact.loaded;
  return reader?.readRow(row, path, line)?.some(saysSomething) ?? false;
}

export async function checkHistory(folder, tally) {
  const folders = LOGS.map((name) => join(folder, name)).filter((path) => existsSync(path) && logsIn(path).length > 0);
  const [expected, kinds, counts] = [[], new Map(), {}];
  const count = (name, more = 1) => Object.assign(counts, { [name]: (counts[name] ?? 0) + more });
  for (const path of folders.flatMap(logsIn)) {
    const lines = readFileSync(path, "utf8").split("\n");
    const rows = lines.map((line) => parseJson(line)).filter(isObject);
    const reader = harnessOfLog(lines)?.logs;
    expected.push(...expectedIn(rows));
    for (const [index, row] of rows.entries()) {
      const kind = kindOf(row);
      const known = kinds.get(kind);
      kinds.set(kind, { rows: (known?.rows ?? 0) + 1, used: known?.used || isUsed(reader, row, path, index + 1) });
    }
    count("rows", rows.length);
  }

  const sandbox = new Sandbox();
  try {
    for (const own of folders) count("import problems", (await sandbox.json("import", own)).problems.length);
    const sessions = (await sandbox.json("sessions")).map(({ id }) => json(sandbox, "show", id));
    checkNoDrift(sessions, folder, tally);
    const shown = groupBy(sessions, ({ id, harness }) => (harness === "claude-code" ? id : ""));
    const once = uniqueBy(expected, ({ session, id, kind, text }) => [session, id, kind, text].join());
    for (const [id, own] of groupBy(once, ({ session }) => session ?? ""))
      checkTexts(own, shown.get(id)?.flatMap(shownIn) ?? [], tally, count);
    const main = sessions.flatMap(({ rounds }) => rounds).filter(({ kind }) => kind === "main");
    count("main rounds with a placeholder count", main.filter(({ undercounted }) => undercounted).length);
  } finally {
    await sandbox.dispose();
  }

  console.log(`\n${basename(folder)}`);
  for (const [name, amount] of Object.entries(counts)) console.log(`${String(amount).padStart(8)}  ${name}`);
  for (const [kind, { rows, used }] of [...kinds].sort()) {
    tally.require(
      "row kinds are read or listed",
      used || UNUSED_ROWS.has(kind),
      `${rows} rows of ${kind} in ${folder}`,
    );
    if (!used)
      console.log(`${String(rows).padStart(8)}  unused ${kind}: ${UNUSED_ROWS.get(kind) ?? "no reason is listed"}`);
  }
}
