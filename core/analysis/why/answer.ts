import { placeOf } from "../../model/describe";
import type { Harness } from "../../model/interfaces/harness";
import { plural } from "../../util/format";
import { preview } from "../../util/text";
import type { Why } from ".";
import type { Hit } from "./hits";

function originOf({ source, label }: Hit, project: string | null, client: string): string {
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
      return place ? `the output of the hook ${place}` : "a hook's output";
    case "summary":
      return "a compaction summary";
    case "user":
      return "a prompt";
    case "model":
      return "the model itself";
    case "tool_result":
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

export function roundsOf({ numbers: [first, last], lasted, onlyIn }: Hit): string {
  if (first === "") return "in a side request";
  if (lasted) return `in every round since ${first}`;
  if (onlyIn) {
    const numbers =
      onlyIn.length > 2 ? `${onlyIn.length} rounds from ${first} to ${last}` : `rounds ${first} and ${last}`;
    return `only in ${numbers}, and gone again in the round after`;
  }
  return first === last ? `in round ${first}` : `between rounds ${first} and ${last}`;
}

export function answerSentence(
  { query, hits, notSent, sessions, hasMore, missing }: Why,
  harness: Harness | undefined,
): string {
  const quoted = `“${preview(query, 60)}”`;
  const projectOf = (id: string): string | null => sessions.find((session) => session.id === id)?.project ?? null;
  const [hit] = hits;
  const [unsent] = notSent;
  if (!hit || !harness) {
    if (!unsent)
      return `No recorded request holds ${quoted}, and nor does any recorded harness file.${missing ? ` ${missing}` : ""}`;
    return `${quoted} is in ${placeOf(unsent, projectOf(unsent.session)) ?? "a hook's output"}, but in no recorded request. ${unsent.reason}`;
  }
  const advice = hit.source.kind === "tool_result" ? undefined : harness.provenance?.advice[hit.label ?? ""];
  const isGuess = hit.source.hook !== undefined && hit.source.line === undefined && hit.certainty === "inferred";
  const others = new Set(hits.map(({ session }) => session)).size - 1;
  return [
    `${quoted} ${missing ? "was first seen coming" : isGuess ? "probably came" : "came"} from ${originOf(hit, projectOf(hit.session), harness.title)}`,
    hit.reason ? ` (${hit.reason})` : "",
    `, ${roundsOf(hit)}`,
    advice ? `; ${advice}.` : ".",
    others > 0 ? ` It is in ${hasMore ? "at least " : ""}${plural(others, "other session")} too.` : "",
    missing ? ` Its source may be in a part that is not on record. ${missing}` : "",
  ].join("");
}
