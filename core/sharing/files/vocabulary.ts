// The files that a session can be shared as, and what is said about their masking.

import { shortId } from "../../util/format";
import type { MaskedKind } from "../../util/secrets/vocabulary";

export const FORMAT_NAMES = ["html", "markdown", "har", "bundle"] as const;
export type Format = (typeof FORMAT_NAMES)[number];

/** The first extension is the one that Reins gives a file. */
export const EXTENSIONS: Record<Format, string[]> = {
  html: [".html", ".htm"],
  markdown: [".md", ".markdown"],
  har: [".har"],
  bundle: [".reins"],
};

export const NO_TRAFFIC =
  "A HAR holds HTTP traffic, and this session did not pass the proxy. Record one with reins run --upstream.";

/** `count` is of distinct values, however often each occurs. */
export interface Masked {
  kind: MaskedKind;
  count: number;
}

/** What `reins export --out` prints. `clues` help the owner to recognise the values, and are never in the file. */
export interface ExportReport {
  session: string;
  format?: Format;
  path?: string;
  bytes?: number;
  /** Null where masking was turned off. */
  masked: (Masked & { clues: string[] })[] | null;
}

const NOUNS: Record<MaskedKind, [one: string, many: string]> = {
  secret: ["secret", "secrets"],
  email: ["e-mail address", "e-mail addresses"],
  id: ["account or device id", "account or device ids"],
  home: ["home folder", "home folders"],
  text: ["chosen text", "chosen texts"],
  image: ["image or PDF", "images or PDFs"],
  opaque: ["encrypted or binary block", "encrypted or binary blocks"],
};

const isLeftOut = ({ kind }: Pick<Masked, "kind">): boolean => kind === "image" || kind === "opaque";

export function withoutClues(masked: Masked[] | null): Masked[] | null {
  return masked?.map(({ kind, count }) => ({ kind, count })) ?? null;
}

export function countOf({ kind, count }: Masked): string {
  return `${count.toLocaleString("en-US")} ${NOUNS[kind][count === 1 ? 0 : 1]}`;
}

export function describeMasking(masked: Masked[] | null): string {
  if (!masked) return "Nothing was masked: it holds the session as it was recorded.";
  const listed = (own: Masked[]): string => new Intl.ListFormat("en-GB").format(own.map(countOf));
  const [replaced, left] = [masked.filter((one) => !isLeftOut(one)), masked.filter(isLeftOut)];
  const first = replaced.length > 0 ? `Masked ${listed(replaced)}.` : "Found nothing to mask.";
  return left.length > 0 ? `${first} Left out ${listed(left)}, which cannot be searched.` : first;
}

export function fileNameOf(session: string, format: Format): string {
  return `session-${shortId(session).replace(/[^\w-]/g, "_")}${EXTENSIONS[format][0]}`;
}

/** Anything shorter would be found all over a session. */
export const MIN_HIDDEN = 3;

export const SHARE_ROUTE = "/api/share";

/** Without a format, the answer is the report of what would be masked. */
export interface ShareRequest {
  session: string;
  format?: Format;
  isMasked: boolean;
  /** Further texts to mask. */
  hide?: string[];
}
