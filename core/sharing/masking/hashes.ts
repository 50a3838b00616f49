// A transcript lists each request by the hashes of its messages. They have to follow the masking: or else the requests
// could not be rebuilt, and a guess at a masked password could be checked against them.

import { type Fact, factsOf, type LoadFact } from "../../model/facts";
import { messageHash } from "../../protocols/wire/anthropic-messages";
import { Conversation } from "../../session/context/conversation";
import { Listings } from "../../session/context/listing";
import { object } from "../../util/json";
import { editJson } from "../../util/secrets/json";
import type { Editor } from "../../util/secrets/vocabulary";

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
