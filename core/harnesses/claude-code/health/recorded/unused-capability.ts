import type { Part } from "../../../../model/health";
import {
  countSessions,
  type Detection,
  ENOUGH_SESSIONS,
  type History,
  inSessions,
  isUntouchedSince,
  recordedCheck,
  type Subject,
  tooFew,
} from "../../../../model/interfaces/check";
import { examplesOf, reckon, spentIn } from "../../../../model/interfaces/waste-check";
import type { SessionUse } from "../../../../model/session-use";
import { added, multiplied } from "../../../../model/waste";
import { sum } from "../../../../util/collections";
import { formatTokens, plural } from "../../../../util/format";
import { list, object, parseJson, text } from "../../../../util/json";
import { folderOf, isWithin } from "../../../../util/recorded-paths";
import { clientFrontMatter } from "../../common/front-matter";
import { evaluate, type Permissions, readPermissions } from "../../permissions";
import { capabilityKey } from "./capability-use";
import { listsKindOf } from "./with-use";

const NAMED = 5;
const NOUNS: Partial<Record<Part["kind"], string>> = { skill: "skill", agent: "agent", mcp: "MCP server" };

function fixFor({ kind, scope, plugin }: Part): string {
  if (plugin && kind !== "mcp")
    return `If you need nothing of the plugin ${plugin} here, turn it off for this project with /plugin.`;
  if (kind === "mcp")
    return plugin || scope !== "project"
      ? "Turn it off for this project with /mcp. This clears after the next session."
      : "Take it out of .mcp.json, or name it in disabledMcpjsonServers in your settings.";
  const removal = scope === "user" ? "Move it to the projects that use it" : "Remove it";
  const typed = kind === "skill" ? " With `disable-model-invocation: true` it costs nothing until you type it." : "";
  return `${removal}, or make its description say when to use it.${typed}`;
}

function isTurnedOff({ kind, name }: Part, { files, project }: Subject, permissions: Permissions): boolean {
  const settings = files.filter(({ role }) => role === "settings").map((file) => object(parseJson(file.text)));
  if (kind === "mcp" && settings.some((values) => list(values.disabledMcpjsonServers).includes(name))) return true;
  if (kind === "skill" && settings.some((values) => (object(values.skillOverrides)[name] ?? "on") !== "on"))
    return true;
  const tool =
    kind === "mcp"
      ? `mcp__${capabilityKey({ kind, name }).slice("mcp:".length)}__any`
      : kind === "skill"
        ? "Skill"
        : "Agent";
  return evaluate(tool, { skill: name, subagent_type: name }, permissions, { project }).verdict === "deny";
}

/** It is at work without being called: as the main agent, loaded into an agent, or as the home of a hook's script. */
function isWiredIn({ kind, name, path }: Part, { files }: Subject): boolean {
  return files.some((file) => {
    if (kind === "agent") return file.role === "settings" && object(parseJson(file.text)).agent === name;
    if (kind !== "skill") return false;
    if (file.role === "hook_script" || file.role === "lint_rules") return isWithin(folderOf(path), file.path);
    const { skills } = file.role === "agent" ? clientFrontMatter(file.text).fields : {};
    return (text(skills)?.split(/\s*,\s*/) ?? list(skills)).includes(name);
  });
}

/** The sessions in which it could have been called. None, if the latest list left it out. */
function offeredIn(part: Part, { files }: Subject, { sessions }: History): SessionUse[] {
  const key = capabilityKey(part);
  const file = part.kind === "mcp" ? undefined : files.find(({ path }) => path === part.path);
  const latest = sessions.findLast((use) => listsKindOf(part, use));
  if (latest && !(key in latest.listed)) return [];
  return sessions.filter(
    (use) =>
      use.tools.length > 0 &&
      use.hasAllInputs &&
      (listsKindOf(part, use) ? key in use.listed : file && isUntouchedSince(use.startedAt, file)),
  );
}

/** What the entries cost in the main thread's rounds. A small sum is left out of the total of waste. */
function costOf(
  label: string,
  unused: { part: Part; sessions: SessionUse[] }[],
  history: History,
  seen: string,
): Pick<Detection, "severity" | "evidence"> & Partial<Detection> {
  const entries = unused.flatMap(({ part, sessions }) =>
    sessions.map(({ waste, listed }) => multiplied(waste.perToken, listed[capabilityKey(part)] ?? part.tokens.always)),
  );
  const { isSmall, arithmetic, severity, cost, waste } = reckon(
    { label, spared: added(entries), isPlain: true },
    spentIn(history),
  );
  if (isSmall) return { severity: "info", evidence: seen };
  const offering = [...new Set(unused.flatMap(({ sessions }) => sessions))];
  const listings = offering.map((use) => {
    const rounds = use.waste.perToken.tokens + use.waste.perToken.unpriced;
    return {
      use,
      at: use.startedAt,
      round: use.waste.firstRound,
      weight: rounds,
      text: `Listed in ${plural(rounds, "round")}.`,
    };
  });
  const times = sum(listings, ({ weight }) => weight);
  const evidence = `${seen} In ${plural(times, "round")}: ${arithmetic}`;
  return { severity, evidence, cost, waste, sessions: countSessions(offering), times, ...examplesOf(listings) };
}

export const unusedCapability = recordedCheck(
  {
    name: "unused-capability",
    title: "Unused skill, agent or MCP server",
    lacks: (subject, history) => {
      const idle = subject.parts.filter(({ kind, lastUse, tokens }) => NOUNS[kind] && !lastUse && tokens.always > 0);
      const offering = idle.flatMap((part) => offeredIn(part, subject, history));
      return idle.length > 0
        ? tooFew(ENOUGH_SESSIONS, offering, "sessions that are known to have had today's skills, agents and servers")
        : undefined;
    },
    description: `A skill, subagent or MCP server was on offer in ${ENOUGH_SESSIONS} or more of this project's sessions with tool calls and was never used, though every request lists it. The ${NAMED} costliest are reported one by one and the rest together, with what their entries cost as [waste](history.md#waste). Typing a skill, reading its files and running its scripts count as use.`,
  },
  (subject, history) => {
    const permissions = readPermissions(subject.files);
    const unused = subject.parts
      .filter(({ kind, scope, lastUse, tokens }) => NOUNS[kind] && scope !== "managed" && !lastUse && tokens.always > 0)
      .map((part) => ({ part, sessions: offeredIn(part, subject, history) }))
      .filter(({ sessions }) => countSessions(sessions) >= ENOUGH_SESSIONS)
      .filter(({ part }) => !isTurnedOff(part, subject, permissions) && !isWiredIn(part, subject))
      .sort((a, b) => b.part.tokens.always - a.part.tokens.always);
    const named = unused.slice(0, NAMED).map(
      ({ part, sessions }): Detection => ({
        path: part.path,
        line: part.line,
        about: `${NOUNS[part.kind]} ${part.name}`,
        message: `The ${NOUNS[part.kind]} ${part.name} is not used in this project, and adds about ${formatTokens(part.tokens.always)} tokens to each request.`,
        ...costOf(
          `The unused ${NOUNS[part.kind]} ${part.name}`,
          [{ part, sessions }],
          history,
          `It was on offer ${inSessions(sessions, history)}, and was never called.`,
        ),
        fix: fixFor(part),
      }),
    );
    const rest = unused.slice(NAMED);
    const tokens = sum(rest, ({ part }) => part.tokens.always);
    const names = rest.slice(0, 2 * NAMED).map(({ part }) => part.name);
    const others: Detection = {
      path: subject.project,
      about: "other skills, agents and MCP servers",
      message: `Unused in this project too: ${plural(rest.length, "smaller part")}, with about ${formatTokens(tokens)} tokens in each request.`,
      ...costOf(
        "Other unused skills, agents and servers",
        rest,
        history,
        `Never called ${inSessions(
          rest.flatMap(({ sessions }) => sessions),
          history,
        )}: ${names.join(", ")}${rest.length > names.length ? " and others" : ""}.`,
      ),
      fix: "Remove those that you do not need. The Health page shows each with its cost.",
    };
    return rest.length > 0 ? [...named, others] : named;
  },
);
