// What `reins doctor` and the Setup page say about each version of a client.

import type { DriftSign } from "../model/drift";
import { byGravity, compareVersions, isLater } from "../model/drift";
import type { Summary } from "../model/session";
import { compareText, groupBy, sum } from "../util/collections";
import { plural } from "../util/format";

/** A sign over all the sessions of a version. `session` and `round` are of the latest that shows it. */
export interface SummedSign extends Omit<DriftSign, "version"> {
  sessions: number;
  session: string;
}

export interface ClientVersion {
  client: string;
  version: string | null;
  newerThan?: string;
  sessions: number;
  signs: SummedSign[];
}

export interface DriftReport {
  /** Those that are newer than Reins knows or show a sign, the newest of each client first. */
  versions: ClientVersion[];
  /** The other sessions: those that were checked against their log, and those that could not be. */
  quiet: number;
  unchecked: number;
}

export const DRIFT_ADVICE = "Nothing is lost: after an upgrade, Reins reads these sessions again.";

/** `drifting` are the sessions that have a `drift`, the latest first. */
export function clientVersions(drifting: Pick<Summary, "id" | "drift">[]): ClientVersion[] {
  const uses = drifting.flatMap(({ id, drift }) => {
    if (!drift) return [];
    const { client, version, newerThan, signs } = drift;
    const signed = signs.map((sign) => ({ client, version: sign.version, session: id, sign, newerThan }));
    return newerThan ? [...signed, { client, version, session: id, sign: undefined, newerThan }] : signed;
  });
  const versions = [...groupBy(uses, ({ client, version }) => `${client} ${version}`).values()].flatMap((own) =>
    own.slice(0, 1).map(({ client, version, newerThan }): ClientVersion => {
      const found = own.flatMap(({ sign, session }) => (sign ? { ...sign, session } : []));
      const signs = [...groupBy(found, ({ kind, name }) => `${kind} ${name}`).values()].flatMap((all) =>
        all.slice(0, 1).map(({ version: _version, ...latest }) => ({
          ...latest,
          count: sum(all, ({ count }) => count),
          sessions: all.length,
        })),
      );
      return {
        client,
        version: version ?? null,
        newerThan: newerThan && isLater(version, newerThan) ? newerThan : undefined,
        sessions: new Set(own.map(({ session }) => session)).size,
        signs: signs.sort(byGravity),
      };
    }),
  );
  return versions.sort((a, b) => compareText(a.client, b.client) || compareVersions(b.version ?? "", a.version ?? ""));
}

/** A client may have a new version each day. */
const SHOWN_OF_CLIENT = 4;

/** Of each client, the newest with signs, and as many of the others as there is room for. `more` tells of the rest. */
export function shownVersions({ versions }: DriftReport): { shown: ClientVersion[]; more?: string } {
  const hasSigns = ({ signs }: ClientVersion): number => Number(signs.length > 0);
  const chosen = [...groupBy(versions, ({ client }) => client).values()].flatMap((own) =>
    own.toSorted((a, b) => hasSigns(b) - hasSigns(a)).slice(0, SHOWN_OF_CLIENT),
  );
  const rest = versions.filter((own) => !chosen.includes(own));
  const more = `reins doctor --json lists ${plural(rest.length, "more version")}, ${sum(rest, hasSigns) || "none"} with a sign of a change.`;
  return { shown: versions.filter((own) => chosen.includes(own)), more: rest.length > 0 ? more : undefined };
}

export function versionName({ client, version }: ClientVersion): string {
  return version ? `${client} ${version}` : `${client}, version unknown`;
}

export function versionSummary({ newerThan, sessions, signs }: ClientVersion): string {
  const found = signs.length > 0 ? plural(sessions, "session") : `Nothing unfamiliar in ${plural(sessions, "session")}`;
  return newerThan ? `${found}. Reins was tested up to ${newerThan}.` : `${found}.`;
}

export function quietSentence({ versions, quiet }: DriftReport): string | undefined {
  if (quiet === 0) return undefined;
  return `No sign of a change in ${plural(quiet, versions.length > 0 ? "other session" : "session")}.`;
}

export function uncheckedSentence({ unchecked }: DriftReport): string | undefined {
  if (unchecked === 0) return undefined;
  return `${plural(unchecked, "session")} could not be checked in full. That takes a transcript of Claude Code or Codex.`;
}
