import { type Harness, OWN_COMMAND, SUBAGENT_REPORT } from "../../model/interfaces/harness";
import type { Session } from "../../model/session";
import { isStanding, placeOf } from "../../model/sources";
import { groupBy } from "../../util/collections";
import { plural, shortId } from "../../util/format";
import { estimateTokens, preview, scriptNameIn } from "../../util/text";
import type { Why } from ".";
import type { Hit } from "./hits";
import type { NotSent } from "./not-sent";
import { isWrittenDown, originAmong } from "./origin";

/** The latest session that has the text on record, and what it has. */
export interface Latest {
  session: Session;
  harness: Harness;
  hits: Hit[];
  notSent: NotSent[];
  /** Its harness files are on record. */
  hasFiles: boolean;
}

const MIN_QUOTE_TOKENS = 3;

function originOf({ source, label, subagent }: Hit, project: string | null, client: string): string {
  const place = placeOf(source, project);
  switch (source.kind) {
    case "system_prompt":
      return "the system prompt";
    case "tool_definition":
      return `the description of the ${label} tool`;
    case "mcp":
      return label?.startsWith("mcp__") ? `the MCP tool ${label}` : "an MCP server's instructions";
    case "harness":
      return `${client}'s built-in ${label === "reminder" ? "" : `${label} `}reminder`;
    case "hook":
      if (source.hook && /\.(md|mdc|markdown)$/i.test(source.path ?? ""))
        return `${place}, which the hook ${scriptNameIn(source.hook) ?? preview(source.hook, 60)} printed`;
      return place ? `the output of the hook ${place}` : "a hook's output";
    case "summary":
      return "a compaction summary";
    case "user":
      return subagent === undefined ? "a prompt" : "the task that it was given";
    case "message":
      return `a ${label ?? "message"}${place ? `, ${place}` : ""}`;
    case "model":
      return "the model itself";
    case "tool_result":
      if (label === SUBAGENT_REPORT) return "a subagent's report";
      if (label === OWN_COMMAND) return "the output of a command that you ran";
      return place
        ? `${place}, which ${label === "attached file" ? "was attached" : "the model read"}`
        : `the result of a ${label ?? "tool"} call`;
    case "skill":
      return (
        place ??
        (label?.startsWith("/") ? `the command ${label}` : label === "skill list" ? "the list of skills" : "a skill")
      );
    default:
      return place ?? `${client}'s ${label ?? "context"}`;
  }
}

function roundsOf({ numbers: [first, last], lasted, onlyIn }: Hit): string {
  if (first === "") return "in a side request";
  if (lasted) return `in every round since ${first}`;
  if (onlyIn) {
    const numbers =
      onlyIn.length > 2 ? `${onlyIn.length} rounds from ${first} to ${last}` : `rounds ${first} and ${last}`;
    return `only in ${numbers}, and gone again in the round after`;
  }
  return first === last ? `in round ${first}` : `between rounds ${first} and ${last}`;
}

function recipient({ subagent }: Hit): string {
  return subagent ? `the subagent ${subagent}` : "a subagent";
}

/** Which requests had it. */
export function reachOf(hit: Hit): string {
  return hit.subagent === undefined ? roundsOf(hit) : `only ${recipient(hit)}, ${roundsOf(hit)}`;
}

/** The same words at the same place, in any checkout and commit, are one entry: the first hit, and the other sessions. */
export function alikeHits(hits: Hit[], { sessions }: Why): { hit: Hit; others: string[] }[] {
  const byId = new Map(sessions.map((session) => [session.id, session]));
  const alike = groupBy(hits, ({ source, session, label, excerpt, subagent }) => {
    const { project = null, repository, root = project } = byId.get(session) ?? {};
    return JSON.stringify([repository ?? project, source.kind, placeOf(source, root) ?? label, excerpt, subagent]);
  });
  return [...alike.values()].flatMap(([hit, ...rest]) =>
    hit ? { hit, others: [...new Set(rest.map(({ session }) => session))].filter((id) => id !== hit.session) } : [],
  );
}

/** Text of which the record cannot tell is not listed as unsent. */
export function unsentSections(notSent: NotSent[]): [title: string, entries: NotSent[]][] {
  return [
    ...groupBy(notSent, ({ doubt }) => (doubt === "unrecorded" ? "In your harness, and perhaps sent" : "Not sent")),
  ];
}

/** Where it came from, why, and for how long it stayed. */
function arrival(hit: Hit, project: string | null, harness: Harness): string {
  return `${originOf(hit, project, harness.title)}${hit.reason ? ` (${hit.reason})` : ""}, ${roundsOf(hit)}`;
}

function placeOfUnsent(unsent: NotSent, project: string | null): string {
  return `${placeOf(unsent, project) ?? "a hook's output"}${unsent.lineIn === "later_copy" ? " as the file is now" : ""}`;
}

function ofUnsent(quoted: string, unsent: NotSent, echo: Hit | undefined, { session, harness }: Latest): string[] {
  const opening = `${quoted} is in ${placeOfUnsent(unsent, session.project)}`;
  if (!echo)
    return [unsent.doubt === "unrecorded" ? `${opening}.` : `${opening}, but in no recorded request.`, unsent.reason];
  const seer =
    echo.subagent === undefined ? "The model saw these words only" : `Only ${recipient(echo)} saw these words,`;
  return [
    `${opening}, but was not sent from there.`,
    unsent.reason,
    `${seer} by way of ${arrival(echo, session.project, harness)}.`,
  ];
}

function ofHit(
  quoted: string,
  hit: Hit,
  { session, harness, hits, notSent, hasFiles }: Latest,
  missing: string | undefined,
): string[] {
  const { project } = session;
  const advice = hit.source.kind === "tool_result" ? undefined : harness.provenance?.advice[hit.label ?? ""];
  const isGuess = hit.source.hook !== undefined && hit.source.line === undefined && hit.certainty === "inferred";
  // What a person types is their own, unless they may have been quoting a file.
  const isOpen = missing !== undefined && !(hit.source.kind === "user" && hasFiles && notSent.length === 0);
  const came = isOpen ? "was first seen coming" : isGuess ? "probably came" : "came";
  const whence = `from ${arrival(hit, project, harness)}${advice ? `; ${advice}` : ""}.`;
  const below = hits.find((other) => other.subagent !== undefined && isStanding(other.source.kind));
  const echo = hits.find((other) => other.subagent === undefined && other.threads.length > 0);
  const lapse = notSent.find(({ round, path, hook }) => round && path === hit.source.path && hook === hit.source.hook);
  const unsent = isStanding(hit.source.kind) ? undefined : notSent.find(({ doubt }) => doubt);
  const isUnlogged =
    hit.source.kind === "instructions" &&
    hit.certainty === "inferred" &&
    session.rounds.some(({ id, instructionsAt }) => id === hit.firstRound && instructionsAt !== undefined);
  const hasGap = isOpen && !unsent && !below;
  return [
    hit.subagent === undefined
      ? `${quoted} ${came} ${whence}`
      : `${quoted} reached only ${recipient(hit)}, where it ${came} ${whence}`,
    hit.subagent !== undefined && echo
      ? `The main thread saw the words by way of ${arrival(echo, project, harness)}.`
      : "",
    isUnlogged ? "That is inferred from the files, as this transcript does not log its instructions." : "",
    lapse?.reason ?? "",
    unsent ? `It is also in ${placeOfUnsent(unsent, project)}. ${unsent.reason}` : "",
    hasGap ? `Its source may be in a part that is not on record. ${missing}` : "",
  ];
}

/** What earlier sessions show that the latest does not: that it was once an instruction, or what a summary repeats. */
function ofEarlier({ hits, sessions }: Why, origin: Hit | undefined, { session, harness }: Latest): string {
  if (origin && isStanding(origin.source.kind) && origin.subagent === undefined) return "";
  const ids = new Set(
    sessions.flatMap(({ id, project }) => (id !== session.id && project === session.project ? id : [])),
  );
  const earlier = hits.filter((hit) => ids.has(hit.session) && hit.subagent === undefined && hit.threads.length > 0);
  const repeated = origin?.source.kind === "summary" ? earlier.filter(({ source }) => source.kind !== "summary") : [];
  const hit = earlier.find(isWrittenDown) ?? repeated[0];
  return hit
    ? `Earlier, in session ${shortId(hit.session)}, it came from ${arrival(hit, session.project, harness)}.`
    : "";
}

/** It answers for the latest session that has the text on record, and for that session's main thread. */
export function answerSentence(found: Why, latest: Latest | undefined, mayBeMore: boolean): string {
  const { query, hits, missing, laterSessions } = found;
  const quoted = `“${preview(query, 60)}”`;
  if (!latest)
    return `No recorded request holds ${quoted}, and nor does any recorded harness file.${missing ? ` ${missing}` : ""}`;
  const origin = originAmong(latest.hits, latest.session);
  // A word or two can stand in a prompt and in an unsent file by chance.
  const isQuote = origin !== undefined && !isStanding(origin.source.kind) && estimateTokens(query) >= MIN_QUOTE_TOKENS;
  const sure = latest.notSent.find(({ doubt }) => !doubt);
  const unsent = origin ? (isQuote && !origin.source.path ? sure : undefined) : (sure ?? latest.notSent[0]);
  const others = new Set(hits.flatMap(({ session }) => (session === latest.session.id ? [] : session))).size;
  const earlier = ofEarlier(found, origin, latest);
  const lastOf = laterSessions === 1 ? "latest session has" : `latest ${laterSessions} sessions have`;
  const [first = "", ...rest] = unsent
    ? ofUnsent(quoted, unsent, origin, latest)
    : origin
      ? ofHit(quoted, origin, latest, missing)
      : [];
  // That a prompt or a result is not in later sessions is no news.
  const isGone = origin === undefined || unsent !== undefined || isStanding(origin.source.kind);
  const opening = laterSessions
    ? `${isGone ? `The project's ${lastOf} no record of it. ` : ""}In session ${shortId(latest.session.id)}, `
    : earlier && "In the latest session, ";
  return [
    opening + first,
    ...rest,
    earlier,
    others > (earlier ? 1 : 0) ? `It is in ${mayBeMore ? "at least " : ""}${plural(others, "other session")} too.` : "",
  ]
    .filter(Boolean)
    .join(" ");
}
