// How facts are stored. Half of a fact says where it is from, so it leaves out what the fact before it has said.
// What is said of responses and calls stands apart, on a second line, which a search need not parse.

import { harnessNamed } from "../../core/harnesses";
import type { Claim } from "../../core/model/claims";
import type { Fact } from "../../core/model/facts";
import { shapesRequests } from "../../core/session/context/session-contexts";
import { fingerprintOf } from "../../core/session/fingerprints";
import { pack, unpack } from "../store/packing";

type Place = Omit<Fact, "type">;
/** With no `session` it is of the same log as the one before, and with no `key` of the same record too. */
type Stored = Claim & Partial<Place>;
/** Stands for the next fact of the second line. */
const APART = 0;

/** Where a later fact of the same record would be. */
function placeAfter({ key, harness, session, channel, at, thread, entry, part, promptId, ref }: Fact, by = 1): Place {
  const cut = key.lastIndexOf("#") + 1;
  const next = key.slice(0, cut) + (Number(key.slice(cut)) + by);
  return { key: next, harness, session, channel, at, thread, entry, part, promptId, ref: [ref[0], ref[1] + by] };
}

const follows = (fact: Fact, next: Place): boolean =>
  next.key === fact.key &&
  next.at === fact.at &&
  next.thread === fact.thread &&
  next.entry === fact.entry &&
  next.part === fact.part &&
  next.promptId === fact.promptId &&
  next.ref[0] === fact.ref[0] &&
  next.ref[1] === fact.ref[1];

const BULKY = ["content", "images"];
const OF_LOG = ["session", "harness", "channel"];
const OF_RECORD = ["key", "at", "thread", "entry", "part", "promptId", "ref"];
const LEFT_OUT = {
  first: new Set(BULKY),
  inLog: new Set([...BULKY, ...OF_LOG]),
  inRecord: new Set([...BULKY, ...OF_LOG, ...OF_RECORD]),
};

function leftOutOf(fact: Fact, before: Fact | undefined): Set<string> {
  if (before?.session !== fact.session || before.harness !== fact.harness || before.channel !== fact.channel)
    return LEFT_OUT.first;
  return follows(fact, placeAfter(before)) ? LEFT_OUT.inRecord : LEFT_OUT.inLog;
}

function stored(fact: Fact, before: Fact | undefined): Record<string, unknown> {
  const leftOut = leftOutOf(fact, before);
  const kept: Record<string, unknown> = {};
  let name: keyof Fact;
  for (name in fact) if (!leftOut.has(name)) kept[name] = fact[name];
  const fingerprint = fingerprintOf(fact, harnessNamed(fact.harness));
  if (fingerprint) kept.fingerprint = fingerprint;
  // A call from the wire keeps its input, as its evidence is a whole conversation to read.
  if (fact.type === "call" && fact.channel === "wire") kept.content = fact.content;
  return kept;
}

const escaped = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;

export function packFacts(found: Fact[]): Buffer {
  const apart: object[] = [];
  const all = found.map((fact, index) => {
    const own = stored(fact, found[index - 1]);
    if (own.key !== undefined || shapesRequests(fact)) return own;
    apart.push(own);
    return APART;
  });
  // One other character would make the whole text several times as slow to encode and decode.
  const ascii = `${JSON.stringify(all)}\n${JSON.stringify(apart)}`.replace(/[\x80-\uffff]/g, escaped);
  return pack(Buffer.from(ascii, "latin1"));
}

/** With `forRequests`, it may leave out those that do not shape requests. */
export function unpackFacts(packed: Uint8Array, forRequests = false): Fact[] {
  const bytes = unpack(packed);
  const cut = bytes.includes("\n") ? bytes.indexOf("\n") : bytes.length;
  const [first, ...later]: [Fact?, ...(Stored | typeof APART)[]] = JSON.parse(bytes.toString("utf8", 0, cut));
  const apart: Stored[] = forRequests ? [] : JSON.parse(bytes.toString("utf8", cut) || "[]");
  if (!first) return [];
  const found = [first];
  let [before, by, taken] = [first, 0, 0];
  for (const next of later) {
    const own = next === APART ? apart[taken++] : next;
    by++;
    if (!own) continue;
    const { key, harness, session, channel, ref } = before;
    const place = own.key === undefined ? placeAfter(before, by) : { key, harness, session, channel, ref };
    before = Object.assign(place, own);
    by = 0;
    found.push(before);
  }
  return found;
}
