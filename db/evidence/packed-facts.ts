// How facts are stored. Half of a fact says where it is from, so it leaves out what the fact before it has said.

import { harnessNamed } from "../../core/harnesses";
import type { Claim } from "../../core/model/claims";
import { type Fact, withoutContent } from "../../core/model/facts";
import { withFingerprint } from "../../core/session/fingerprints";
import { pack, unpack } from "../store/packing";

type Place = Omit<Fact, "type">;
/** With no `session` it is of the same log as the one before, and with no `key` of the same record too. */
type Stored = Claim & Partial<Place>;

/** Where the next fact of the same record would be. */
function placeAfter({ key, harness, session, channel, at, thread, entry, part, promptId, ref }: Fact): Place {
  const cut = key.lastIndexOf("#") + 1;
  const next = key.slice(0, cut) + (Number(key.slice(cut)) + 1);
  return { key: next, harness, session, channel, at, thread, entry, part, promptId, ref: [ref[0], ref[1] + 1] };
}

function stored(fact: Fact, before: Fact | undefined): object {
  const { key, harness, session, channel, at, thread, entry, part, promptId, ref, ...claim } = fact;
  const next = before && placeAfter(before);
  if (next?.session !== session || next.harness !== harness || next.channel !== channel) return fact;
  const isSameRecord =
    next.at === at &&
    next.thread === thread &&
    next.entry === entry &&
    next.part === part &&
    next.promptId === promptId;
  const follows = next.key === key && next.ref[0] === ref[0] && next.ref[1] === ref[1];
  return isSameRecord && follows ? claim : Object.assign({ key, at, thread, entry, part, promptId, ref }, claim);
}

export function packFacts(found: Fact[]): Buffer {
  const lean = found.map((fact) => withoutContent(withFingerprint(fact, harnessNamed(fact.harness))));
  return pack(Buffer.from(JSON.stringify(lean.map((fact, index) => stored(fact, lean[index - 1])))));
}

export function unpackFacts(packed: Uint8Array): Fact[] {
  const [first, ...later]: [Fact?, ...Stored[]] = JSON.parse(unpack(packed).toString());
  if (!first) return [];
  const found = [first];
  let before = first;
  for (const own of later) {
    const { key, harness, session, channel, ref } = before;
    before = Object.assign(own.key === undefined ? placeAfter(before) : { key, harness, session, channel, ref }, own);
    found.push(before);
  }
  return found;
}
