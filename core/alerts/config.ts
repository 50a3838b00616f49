// The thresholds in the user's config.json: {"alerts": {"same-call": {"times": 4}}}.

import { isObject, type JsonObject } from "../json";
import { DETECTORS, type Limits } from ".";

function objectAt(place: string, value: unknown): JsonObject {
  if (!isObject(value)) throw new Error(`${place} must be a JSON object.`);
  return value;
}

function thresholdsOf(kind: string, given: unknown): Record<string, number> {
  const detector = DETECTORS.find((other) => other.kind === kind);
  if (!detector)
    throw new Error(`"${kind}" is no kind of alert. These are: ${DETECTORS.map((other) => other.kind).join(", ")}.`);
  const known = Object.keys(detector.thresholds);
  const entries = Object.entries(objectAt(`"${kind}"`, given)).map(([name, value]): [string, number] => {
    if (!known.includes(name))
      throw new Error(`"${kind}" has no threshold "${name}". It has: ${known.join(", ") || "none"}.`);
    if (typeof value !== "number" || !Number.isInteger(value) || value < 2)
      throw new Error(`"${name}" of "${kind}" must be a whole number of 2 or more.`);
    return [name, value];
  });
  return Object.fromEntries(entries);
}

/** Throws with the cause where the text is not a valid config. */
export function limitsIn(source: string): Limits {
  const { alerts = {}, exclude: _exclude, ...others } = objectAt("It", source.trim() === "" ? {} : JSON.parse(source));
  const [stray] = Object.keys(others);
  if (stray !== undefined)
    throw new Error(`"${stray}" is no setting. Thresholds go under "alerts", and folders under "exclude".`);
  return Object.fromEntries(
    Object.entries(objectAt('"alerts"', alerts)).map(([kind, given]) => [kind, thresholdsOf(kind, given)]),
  );
}
