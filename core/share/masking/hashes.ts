// A transcript lists each request by the hashes of its messages. They have to follow the masking: or else the requests
// could not be rebuilt, and a guess at a masked password could be checked against them.

import { Conversation } from "../../context/conversation";
import { Listings } from "../../context/listing";
import { type Fact, factsOf, type LoadFact } from "../../facts";
import { object } from "../../json";
import { messageHash } from "../../wire/anthropic-messages";
import { editJson } from "./json";
import type { Editor } from "./vocabulary";

/** From each hash whose content is changed by the editor, to the hash of the new content. */
export function changedHashes(facts: readonly Fact[], load: LoadFact, editor: Editor): [string, string][] {
  const listings = new Listings(facts, new Conversation(facts), load);
  const listed = factsOf(facts, "request").flatMap(({ listing }) => listing?.tail ?? []);
  return [...new Set([...listed, ...factsOf(facts, "blob").map(({ hash }) => hash)])].flatMap((hash) => {
    const message = listings.message(hash);
    const changed = messageHash(object(editJson(message, editor)));
    return changed === messageHash(message) ? [] : [[hash, changed]];
  });
}
