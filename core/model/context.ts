// What the model was given in one request, in pieces that each have one source.

import type { Action } from "./actions";
import type { Certainty, Source } from "./sources";
import { placeOf, SOURCE_NAMES } from "./sources";

export type Fidelity = "exact" | "verified" | "partial";

export const FIDELITY_NOTES: Record<Fidelity, string> = {
  exact: "The request as it passed the proxy.",
  verified: "Rebuilt from the transcript, and checked against the hashes that the client logged.",
  partial: "Parts of the request were not recorded.",
};

export interface Piece {
  text: string;
  source: Source;
  certainty: Certainty;
  /** Where in the request it stands. */
  part: "system" | "tools" | "messages";
  /** Its message's position. */
  message?: number;
  /** A tool's name, or the kind of block or reminder. */
  label?: string;
  /** Set where the piece is a tool call by the model. */
  action?: Action;
  /** The call that it is, or is the result of, or was appended to the result of. */
  call?: string;
  /** Equal for neighbouring pieces of one file, list or block. */
  group: number;
  /** Why it was loaded, as a phrase. */
  reason?: string;
  /** The round in which it entered the window. */
  entered?: string;
}

export function pieceTitle({ source, label, reason }: Piece, project: string | null): string {
  return [SOURCE_NAMES[source.kind], placeOf(source, project) ?? label, reason].filter(Boolean).join(" · ");
}

export interface Context {
  fidelity: Fidelity;
  /** What a `partial` context lacks. */
  missing?: string;
  system: unknown;
  tools: unknown[];
  /** In the wire protocol's shape. */
  messages: unknown[];
  pieces: Piece[];
}

export type TracedContext = Context & { isWhole: boolean };
