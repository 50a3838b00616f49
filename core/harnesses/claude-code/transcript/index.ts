// One row of a transcript, from version 1.0 on. Most rows are entries in a chain; the rest describe the session.

import type { Claim, ClaimOf } from "../../../model/claims";
import { type Origin, type Reading, readings } from "../../../model/facts";
import type { Harness } from "../../../model/interfaces/harness";
import { MAIN_THREAD } from "../../../model/session";
import { addSizes } from "../../../model/usage";
import { historyKey } from "../../../protocols/wire/anthropic-messages";
import { requestSizes } from "../../../protocols/wire/pieces";
import { extended } from "../../../util/collections";
import { digest } from "../../../util/digest";
import { flag, isObject, type JsonObject, list, number, object, objects, text, time } from "../../../util/json";
import { baseName, preview } from "../../../util/text";
import { CLAUDE_CODE, kindOfQuery, runIn } from "../common/names";
import { spentClaims } from "../common/spent";
import { HISTORY_ROW, readHistoryRow } from "./copies";
import { attachmentRow, systemRow } from "./events";
import { unknownInTranscript } from "./kinds";
import { assistantRow, type RowReading, userRow } from "./messages";
import { modClaims, startedClaims } from "./mods";
import { QUEUE_ROW, queueClaims } from "./queue";

/** Where the client makes its worktrees, below the main checkout. */
const OWN_WORKTREE = /^(.+?)[\\/]\.claude[\\/]worktrees[\\/][^\\/]+/;

function title(value: unknown, rank: number, ifEntry?: string): Claim[] {
  const given = text(value);
  return given ? [{ type: "session", title: { text: preview(given), rank, ifEntry } }] : [];
}

function listingClaim(row: JsonObject): Claim {
  const keep = number(row.keep) ?? 0;
  const tail = list(row.tail).map(String);
  const last = tail.at(-1);
  const { betas, ...parameters } = object(row.params);
  const cacheMarkers = objects(row.cacheControl).map(({ path, value }) => ({ path: list(path), value }));
  return {
    type: "request",
    ids: { link: text(row.id) },
    facet: "listing",
    ...kindOfQuery(text(row.querySource)),
    model: text(object(row.params).model),
    startedAt: time(row.timestamp),
    history: last && historyKey(keep + tail.length, last),
    listing: { shape: text(row.shapeHash), base: text(row.base), keep, tail },
    content: { envelope: { parameters, betas: list(betas).map(String), cacheMarkers } },
  };
}

/** Rows that are not part of the chain. */
function sessionRowClaims(harness: Harness, row: JsonObject): Claim[] {
  switch (row.type) {
    case "custom-title":
      return title(row.customTitle, 3);
    case "ai-title":
      return title(row.aiTitle, 2);
    case "summary":
      return title(row.summary, 1, text(row.leafUuid));
    case "worktree-state": {
      const { worktreePath, originalCwd } = object(row.worktreeSession);
      return text(worktreePath) ? [{ type: "session", root: text(worktreePath), addedTo: text(originalCwd) }] : [];
    }
    case "cost-state":
      return spentClaims(row);
    case QUEUE_ROW:
      return queueClaims(row);
    case "call-started":
      return startedClaims(row);
    case "api-request":
      return [listingClaim(row)];
    case "api-request-shape":
      return [
        {
          type: "blob",
          hash: String(row.shapeHash),
          sizes: requestSizes(object(row.shape), harness),
          content: row.shape,
        },
      ];
    case "api-request-blob":
      return [{ type: "blob", hash: String(row.hash), content: row.message }];
    default:
      return [];
  }
}

/** Some versions report each second on a command that has run for two. The first reports tell when it was started. */
function runClaims(row: JsonObject): Claim[] {
  const { type, elapsedTimeSeconds } = object(row.data);
  const [call, at, seconds] = [text(row.parentToolUseID), time(row.timestamp), number(elapsedTimeSeconds)];
  if (type !== "bash_progress" || !call || at === undefined || seconds === undefined || seconds > 3) return [];
  return [{ type: "gate", call, signals: {}, ranFrom: at - seconds * 1000 }];
}

/** In older versions, only the start of this hook shows a resumption. */
function startClaims(row: JsonObject): Claim[] {
  return object(row.data).hookEvent === "SessionStart" ? [{ type: "session", started: true }] : [];
}

export function chainRow(harness: Harness, row: JsonObject): RowReading {
  switch (row.type) {
    case "user":
      return userRow(harness, row);
    case "assistant":
      return assistantRow(harness, row);
    case "attachment":
      return attachmentRow(harness, row);
    case "system":
      return systemRow(row);
    case "progress":
      return { claims: [...runClaims(row), ...startClaims(row)], entry: {} };
    default:
      return { claims: [], entry: {} };
  }
}

function placeClaim(row: JsonObject): Claim {
  const [root, addedTo] = text(row.cwd)?.match(OWN_WORKTREE) ?? [];
  return {
    type: "session",
    project: text(row.cwd),
    ...(root && { root, addedTo }),
    branch: row.gitBranch === "HEAD" ? undefined : text(row.gitBranch) || undefined,
    version: text(row.version),
    signals: { entrypoint: text(row.entrypoint) },
  };
}

export function chainClaims(harness: Harness, row: JsonObject, read = chainRow): Claim[] {
  const { claims, entry } = read(harness, row);
  const parts =
    row.type === "attachment" ? claims.flatMap((claim) => (claim.type === "injection" ? claim.parts : [])) : [];
  const sizes =
    parts.length > 0
      ? addSizes(parts.map(({ source, length }) => ({ [source.kind]: length })))
      : entry.content && requestSizes({ messages: [{ role: entry.role, content: entry.content }] }, harness);
  const link: ClaimOf<"entry"> = { type: "entry", parent: text(row.parentUuid), ...entry, sizes };
  const opensChain = row.type === "user" && !row.toolUseResult;
  const entersWorktree = text(object(row.toolUseResult).worktreePath) === text(row.cwd);
  const tellsPlace = opensChain || !link.parent || (entersWorktree && text(row.cwd));
  return [link, ...claims, ...modClaims(row), ...(tellsPlace ? [placeClaim(row)] : [])];
}

/** Version 1 wrote subagents into the main file with no id. Only their chain tells them apart. */
function threadOf(row: JsonObject, path: string): string | undefined {
  const agent = text(row.agentId) ?? baseName(path).match(/^agent-(.+)\.jsonl$/)?.[1];
  return agent ?? (flag(row.isSidechain) ? undefined : MAIN_THREAD);
}

/** Some versions report a subagent's messages inside rows of its parent, and its own file may be gone. */
function nestedReadings(harness: Harness, row: JsonObject, origin: Origin, read: typeof chainRow): Reading[] {
  const data = object(row.data);
  const nested = data.message;
  if (row.type !== "progress" || !isObject(nested) || !isObject(nested.message)) return [];
  const uuid = text(nested.uuid) ?? digest(JSON.stringify(nested));
  const thread = text(data.agentId) ?? `agent-of-${row.parentToolUseID}`;
  const { claims } = read(harness, extended(nested, { isSidechain: true }));
  const started: Claim = { type: "thread", parentCall: text(row.parentToolUseID) };
  return readings({ ...origin, thread, entry: undefined, at: time(nested.timestamp) ?? origin.at }, `nested:${uuid}`, [
    started,
    ...claims,
  ]);
}

/** Of a transcript or a stream. Two kinds of row name no session, and a file may hold nothing else. */
export function isOwnRow({ type, sessionId, session_id }: JsonObject): boolean {
  return type === "summary" || type === HISTORY_ROW || Boolean(text(type) && text(sessionId ?? session_id));
}

export function readTranscriptRow(
  harness: Harness,
  row: JsonObject,
  path: string,
  line: number,
  read = chainRow,
): Reading[] | undefined {
  if (!text(row.type)) return undefined;
  // A workflow's journal repeats what its agents' own files say.
  if (row.key && baseName(path) === "journal.jsonl") return [];
  if (row.type === HISTORY_ROW) return readHistoryRow(row, path, line);
  const session = text(row.sessionId) ?? (row.type === "summary" ? baseName(path).replace(/\.jsonl$/i, "") : undefined);
  // A row that holds a message but names no session is from some other kind of log.
  if (!session) return "message" in row || "payload" in row || "data" in row || "createdAt" in row ? undefined : [];
  const entry = text(row.uuid);
  const origin: Origin = {
    harness: CLAUDE_CODE,
    session,
    channel: "transcript",
    at: time(row.timestamp),
    thread: threadOf(row, path),
    entry,
    part: line,
    promptId: text(row.promptId),
  };
  if (entry || (isObject(row.message) && row.type !== "api-request-blob")) {
    // A row can be written again with a larger usage, which must not pass for a duplicate.
    const name = entry
      ? `${entry}:${number(object(object(row.message).usage).output_tokens) ?? ""}`
      : digest(JSON.stringify(row));
    const run = row.parentUuid ? undefined : runIn(path);
    const claims: Claim[] = [
      ...chainClaims(harness, row, read),
      ...unknownInTranscript(row),
      ...(run ? [{ type: "thread", run } as const] : []),
    ];
    return [...readings(origin, name, claims), ...nestedReadings(harness, row, origin, read)];
  }
  const claims = sessionRowClaims(harness, row).concat(unknownInTranscript(row));
  return claims.length === 0 ? [] : readings(origin, `${row.type}:${digest(JSON.stringify(row))}`, claims);
}
