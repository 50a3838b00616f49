// What may hold anything, and cannot be searched.

import type { Edit, MaskedKind } from "./vocabulary";

export const LEFT_OUT = "LEFT_OUT";

/** PNG, JPEG, GIF, WebP and PDF in base64, or anything in a data URL. */
const IMAGE =
  /(?:iVBORw0KGgo|\/9j\/[24-7]|R0lGOD[dl]|UklGR|JVBERi0|(?<=;base64,))[A-Za-z0-9+/]{40}[A-Za-z0-9+/]*={0,2}/g;
const OPAQUE_NAME = "signature|encrypted_content|encrypted_index|thoughtSignature|bytesValue";
const OPAQUE_FIELD = new RegExp(`^(${OPAQUE_NAME})$`);
const OPAQUE = new RegExp(String.raw`((?:${OPAQUE_NAME})\\{0,7}": ?\\{0,7}")[\w+/=-]{16}[\w+/=-]*`, "g");

export const isOpaqueField = (field: string): boolean => OPAQUE_FIELD.test(field);

export function unsearchableIn(text: string, field: string): (Edit & { kind: MaskedKind })[] {
  if (isOpaqueField(field) && /^[\w+/=-]{16}/.test(text) && !/[^\w+/=-]/.test(text))
    return [{ kind: "opaque", start: 0, end: text.length, text: LEFT_OUT }];
  const spans = (pattern: RegExp, kind: MaskedKind, standIn: string): (Edit & { kind: MaskedKind })[] =>
    [...text.matchAll(pattern)]
      .filter(([found]) => found !== standIn)
      .map(({ 0: found, 1: lead = "", index }) => ({
        kind,
        start: index + lead.length,
        end: index + found.length,
        text: standIn,
      }));
  return text.length < 40 ? [] : [...spans(IMAGE, "image", NO_IMAGE), ...spans(OPAQUE, "opaque", LEFT_OUT)];
}

/** A small hatched PNG, in base64, that stands for each image that was left out. */
export const NO_IMAGE =
  "iVBORw0KGgoAAAANSUhEUgAAAGAAAAAwAQMAAADU2O2MAAAABlBMVEXV2eCjrcDu/YtuAAAALElEQVR42mM4gAQYGpEAAzMSYGBDAgw8SIBBAgkwGCABhgQkwDBqz6g9QAAAEFqPcfkQItoAAAAASUVORK5CYII=";
