import { createParser } from "eventsource-parser";
import { type JsonObject, object, parseJson, text } from "../../util/json";

/** Some gateways stream without saying so. */
export function isStream(body: string, contentType: string | undefined): boolean {
  return contentType?.includes("text/event-stream") || /^\s*(event|data):/.test(body);
}

export function eventsOf(stream: string): JsonObject[] {
  const events: JsonObject[] = [];
  createParser({ onEvent: ({ data }) => events.push(object(parseJson(data))) }).feed(stream);
  return events;
}

export function errorText(body: JsonObject): string | undefined {
  return text(object(body.error).message) ?? text(object(body.error).type) ?? text(body.error);
}
