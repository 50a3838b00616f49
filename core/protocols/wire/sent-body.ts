// The body of a proxied request is as long as its conversation, so it is made into text only for those who ask.

import type { ClaimOf } from "../../model/claims";
import { once } from "../../util/collections";
import { parseJson } from "../../util/json";
import { parseRepeated } from "../../util/repeated-json";
import { decodeText } from "../../util/text";

type Content = NonNullable<ClaimOf<"request">["content"]>;

const parsed = new WeakMap<Content, unknown>();

export class SentBody {
  readonly text = once(() => decodeText(this.bytes));
  readonly json: unknown;

  constructor(readonly bytes: Uint8Array) {
    this.json = parseRepeated(bytes) ?? parseJson(this.text());
  }

  /** The content of its request's fact. */
  addedTo(rest: Content | undefined): Content {
    const content = Object.defineProperty({ ...rest }, "body", { get: this.text, enumerable: true });
    parsed.set(content, this.json);
    return content;
  }
}

/** It may be shared, and must not be changed. */
export function parsedBody(content: Content | undefined): unknown {
  return (content && parsed.get(content)) ?? parseJson(content?.body);
}
