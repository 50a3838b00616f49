// The images in a message, as `data:` addresses.

import { type JsonObject, object, objects, text } from "../../util/json";

/** A key that JSON leaves out, so that a message has one hash whether or not its channel kept the image. */
const ADDRESS = Symbol("address");
/** No SVG, which is a document, and no address that a browser would fetch. */
const SHOWABLE = /^data:image\/(png|jpeg|gif|webp);base64,./;

/** An image of another protocol as a Messages block. */
export function imageBlock(address: unknown): JsonObject {
  return { type: "image", [ADDRESS]: address };
}

function addressOf(block: JsonObject & { [ADDRESS]?: unknown }): string | undefined {
  const { media_type, data } = object(block.source);
  return text(block[ADDRESS]) ?? (text(data) && `data:${media_type};base64,${data}`);
}

export function imagesIn(content: unknown): string[] | undefined {
  const addresses = objects(content).flatMap((block) => (block.type === "image" ? (addressOf(block) ?? []) : []));
  const showable = addresses.filter((address) => SHOWABLE.test(address));
  return showable.length > 0 ? showable : undefined;
}
