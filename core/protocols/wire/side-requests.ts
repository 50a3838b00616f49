import { type JsonObject, list, objects } from "../../util/json";
import { textsOf } from "./anthropic-messages";

/** Such a request states its job at once. */
const OPENING_CHARS = 200;
const ASKS_FOR_TITLE =
  /\b(conversation|chat|thread|session) title\b|\btitle (for|of) (this|the|a)( following)? (conversation|chat|thread|session)\b/i;

/** What a request is for, where it is plainly no part of the agent's loop. */
export function sidePurpose(body: JsonObject): string | undefined {
  if (list(body.tools).length > 0) return undefined;
  const system = objects(body.messages).filter(({ role }) => role === "system");
  const [opening = ""] = [body.system, ...system.map(({ content }) => content)].flatMap(textsOf);
  return ASKS_FOR_TITLE.test(opening.slice(0, OPENING_CHARS)) ? "title" : undefined;
}
