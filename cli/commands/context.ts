import type { Context } from "../../core/model/context";
import { FIDELITY_NOTES, pieceTitle } from "../../core/model/context";
import { passagesOf } from "../../core/session/context/passages";
import { withEntries } from "../../core/session/context/stretches";
import { loadRequestBytes } from "../../db/queries/round";
import { unreadBytes } from "../../db/queries/unread";
import { locateRequest } from "../../db/sessions";
import { loadContexts } from "../../db/sessions/contexts";
import type { Store } from "../../db/store/connection";
import { onlyRound, openCaughtUp } from "../input/reading";
import { harmless, type JsonOption, paint, print, printJson } from "../output/terminal";

function contextLines({ fidelity, missing, pieces }: Context, project: string | null): string[] {
  return [
    `${fidelity}: ${missing ?? FIDELITY_NOTES[fidelity]}`,
    ...passagesOf(pieces).flatMap((piece) => [
      "",
      paint("cyan", harmless(`── ${pieceTitle(piece, project)}`)),
      harmless(piece.text.trimEnd()),
    ]),
  ];
}

/** A pipe or a file gets every byte, but a terminal would obey some of them. */
function printBytes(bytes: Uint8Array): void {
  process.stdout.write(process.stdout.isTTY ? `${harmless(Buffer.from(bytes).toString())}\n` : bytes);
}

type ContextOptions = JsonOption & { raw?: boolean };

export async function context(prefix: string, options: ContextOptions): Promise<void> {
  printContext(await openCaughtUp(), prefix, options);
}

export function printContext(store: Store, prefix: string, { json, raw }: ContextOptions): void {
  const unread = raw ? unreadBytes(store, prefix) : undefined;
  if (unread) return printBytes(unread);
  const id = onlyRound(store, prefix);
  const found = locateRequest(store, id);
  if (!found) throw new Error(`Round ${id} is gone.`);
  const { session, round } = found;
  const attempt = round.retries.find((retry) => retry.id === id);

  if (raw) {
    const bytes = loadRequestBytes(store, (attempt ?? round).refs.request);
    if (!bytes)
      throw new Error(
        `The exact bytes of ${id} were not recorded, as only the proxy sees them. Without --raw, what is known is shown.`,
      );
    return printBytes(bytes);
  }
  const contexts = loadContexts(store, session);
  if (!contexts) throw new Error(`Round ${id} is gone.`);
  const { isWhole: _isWhole, ...seen } = contexts.of(round, attempt?.refs.request);
  if (json) printJson(attempt ? seen : { ...seen, pieces: withEntries(contexts, round) });
  else print(contextLines(seen, contexts.session.project));
}
