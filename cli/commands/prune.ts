import { resolve } from "node:path";
import { pruneChoice } from "../../collector/recorder/sweep";
import { reinsHome, statsOf } from "../../collector/system/home";
import type { Summary } from "../../core/model/vocabulary";
import { sum } from "../../core/util/collections";
import { formatBytes, formatDate, plural, shortId } from "../../core/util/format";
import { baseName, preview } from "../../core/util/text";
import { catchUp } from "../../db/derive";
import { markOf } from "../../db/evidence/marks";
import { excludedFolders } from "../../db/exclusions";
import { withHome } from "../../db/exclusions/project-folders";
import { type Choice, choose, type Selection } from "../../db/prune/choose";
import { dropIndex, foldLog, howToMakeRoom, isShortOfRoom, usedBytes } from "../../db/prune/room";
import { diskBytes, NoRoomToRewrite, scrub } from "../../db/prune/scrub";
import { matchSessions } from "../../db/sessions";
import { databasePath, reading, type Store } from "../../db/store/connection";
import { counter } from "../../db/store/counters";
import { DiskFullError, freeBytes, namingFullDisk } from "../../db/store/disk";
import { openEvenIfFull } from "../../db/store/open";
import { isReserveTaken, keepReserve, RESERVE_BYTES, takeReserve } from "../../db/store/reserve";
import { onlyMatch, openCaughtUp } from "../input/reading";
import { canAsk, confirmed } from "../output/changes";
import { harmless, type JsonOption, print, printJson, tell, UsageError } from "../output/terminal";

interface Options extends JsonOption {
  olderThan?: string;
  maxSize?: string;
  project?: string[];
  session?: string[];
  dryRun?: boolean;
  yes?: boolean;
}

const HOUR_MS = 3_600_000;
const AGES = { h: HOUR_MS, d: 24 * HOUR_MS, w: 7 * 24 * HOUR_MS, y: 365 * 24 * HOUR_MS };
const SIZES = { KB: 1e3, MB: 1e6, GB: 1e9, TB: 1e12, KiB: 2 ** 10, MiB: 2 ** 20, GiB: 2 ** 30 };
const LISTED = 20;
const MAX_ROUNDS = 20;
/** Enough to erase from a database of any size, though not to rewrite it. */
const WORKING_BYTES = 64e6;

function amount(flag: string, given: string | undefined, units: Record<string, number>): number | undefined {
  if (given === undefined) return undefined;
  const [, number, unit] = given.toLowerCase().match(/^(\d{1,15}(?:\.\d{1,6})?) ?([a-z]+)$/) ?? [];
  const factor = Object.entries(units).find(([name]) => name.toLowerCase() === unit)?.[1];
  if (!factor)
    throw new UsageError(`${flag} takes a number and one of ${Object.keys(units).join(", ")}, not "${given}".`);
  return Number(number) * factor;
}

const summariesOf = ({ sessions }: Choice): Summary[] => sessions.flatMap(({ summary }) => summary ?? []);
const othersOf = (choice: Choice): number => choice.loose.length + choice.sessions.length - summariesOf(choice).length;

function describe(choices: Choice[]): string {
  const counted = (noun: string, count: (choice: Choice) => number): string[] =>
    sum(choices, count) > 0 ? [plural(sum(choices, count), noun)] : [];
  return new Intl.ListFormat("en-GB").format([
    ...counted("session", (choice) => summariesOf(choice).length),
    ...counted("other record", othersOf),
    ...counted("scan", ({ scans }) => scans.length),
    ...counted("eval run", ({ evalRuns }) => evalRuns.length),
  ]);
}

function list(choice: Choice, isWhole: boolean): void {
  const all = summariesOf(choice);
  const lines = (isWhole ? all : all.slice(-LISTED)).map(({ id, endedAt, project, title }) =>
    harmless(
      [shortId(preview(id)), formatDate(endedAt), preview(baseName(project ?? "-"), 18), preview(title, 80)].join("  "),
    ),
  );
  if (lines.length < all.length) lines.unshift(`… ${plural(all.length - lines.length, "older session")}`);
  if (lines.length > 0) print(lines);
}

async function agreed(choice: Choice, { yes, json }: Options): Promise<boolean> {
  if (yes) return true;
  if (!json) list(choice, false);
  if (canAsk() && (await confirmed(`Erase ${describe([choice])}? That cannot be undone.`))) return true;
  tell(canAsk() ? "They were not erased." : `Nothing was erased. Add --yes to erase ${describe([choice])}.`);
  process.exitCode = 1;
  return false;
}

/** A lack of room to rewrite the database must not keep more from being erased. The last scrub reports it. */
function evenWithoutRoom(work: () => void): void {
  try {
    work();
  } catch (error) {
    if (!(error instanceof NoRoomToRewrite)) throw error;
  }
}

/** The little room that a full disk has goes to the prune, and not to waiting records or the search index. */
function openToErase(home: string, search: boolean): Store {
  if (freeBytes(home) >= 2 * RESERVE_BYTES) return openCaughtUp({ search });
  const store = openEvenIfFull(home);
  foldLog(store);
  try {
    catchUp(store, () => foldLog(store));
  } catch (error) {
    if (!(error instanceof DiskFullError)) throw error;
    foldLog(store);
    dropIndex(store);
    catchUp(store, () => foldLog(store));
  }
  return store;
}

/** Sizes are estimates, so a limit may take another round. */
async function eraseAll(store: Store, selection: Selection, options: Options): Promise<Choice[]> {
  const isForGood = selection.before === undefined && selection.maxBytes === undefined;
  const done: Choice[] = [];
  const isTooLarge = diskBytes(store) > (selection.maxBytes ?? Infinity);
  if (isTooLarge && !isShortOfRoom(store) && (options.yes || canAsk())) evenWithoutRoom(() => scrub(store));
  while (done.length < MAX_ROUNDS) {
    const choice = reading(store, () => choose(store, selection));
    if (describe([choice]) === "" || !(await agreed(choice, options))) break;
    evenWithoutRoom(() => pruneChoice(store, choice, isForGood));
    done.push(choice);
    if (usedBytes(store) <= (selection.maxBytes ?? Infinity)) break;
  }
  return done;
}

async function pruneIn(home: string, options: Options): Promise<void> {
  const { olderThan, maxSize, project, session, dryRun = false, json } = options;
  const [age, maxBytes] = [amount("--older-than", olderThan, AGES), amount("--max-size", maxSize, SIZES)];
  if (age === undefined && maxBytes === undefined && !project && !session)
    throw new UsageError("Say what to erase: --older-than, --max-size, --project or --session.");
  if (project?.some((path) => path.trim() === "")) throw new UsageError("--project takes a folder.");
  // Throws where config.json is broken, which would stop the prune halfway.
  if (!dryRun) excludedFolders(home);
  const search = maxBytes !== undefined;
  const store = dryRun ? openCaughtUp({ search }) : openToErase(home, search);
  const bytesBefore = diskBytes(store);
  const isUnfinished = (): boolean => !dryRun && counter(store, "unscrubbed_since") > 0;
  const isResumed = isUnfinished();
  if (isResumed) evenWithoutRoom(() => scrub(store));
  const match = (prefix: string): string[] => matchSessions(store, prefix);
  // A prune that is run again must not take an erased session's id for the start of another's.
  const isErased = (id: string): boolean =>
    match(id).length === 0 ? isResumed : markOf(store, id) !== undefined && !match(id).includes(id);
  const selection = {
    sessions: session
      ?.filter((id) => !isErased(id))
      .map((id) => onlyMatch("session", id, match, "reins sessions lists them.")),
    projects: project?.map((path) => (/^\w:[\\/]/.test(path) ? path : resolve(withHome(path)))),
    before: age === undefined ? undefined : Date.now() - age,
    maxBytes,
  };
  const choices = dryRun ? [reading(store, () => choose(store, selection))] : await eraseAll(store, selection, options);
  const bytesAfter = dryRun ? usedBytes(store) - sum(choices, ({ bytes }) => bytes) : diskBytes(store);
  const what = describe(choices);
  if (json)
    printJson({
      dryRun,
      sessions: choices.flatMap(summariesOf),
      otherRecords: sum(choices, othersOf),
      bytesBefore,
      bytesAfter,
    });
  else if (dryRun) for (const choice of choices) list(choice, true);
  const sizes = `from ${formatBytes(bytesBefore)} to ${dryRun ? "about " : ""}${formatBytes(bytesAfter)}`;
  if (what && !json)
    tell(
      dryRun ? `Would erase ${what}, and shrink the database ${sizes}.` : `Erased ${what}. The database went ${sizes}.`,
    );
  else if (!json && !process.exitCode)
    tell(isResumed ? `Nothing more to erase. The database went ${sizes}.` : "Nothing to erase.");
  if (isUnfinished()) scrub(store);
  if (!dryRun && !process.exitCode && usedBytes(store) > (maxBytes ?? Infinity))
    tell(`The database is still over ${maxSize}, and holds nothing more that these flags may erase.`);
}

export async function prune(options: Options): Promise<void> {
  const home = reinsHome();
  if (options.dryRun) return pruneIn(home, options);
  takeReserve(home);
  try {
    await pruneIn(home, options);
  } catch (error) {
    if (!(namingFullDisk(home, error) instanceof DiskFullError) || isReserveTaken(home)) throw error;
    const size = sum(["", "-wal"], (suffix) => statsOf(databasePath(home) + suffix)?.size ?? 0);
    throw new DiskFullError(home, `A prune needs room to work. ${howToMakeRoom(Math.min(2 * size, WORKING_BYTES))}`);
  } finally {
    keepReserve(home);
  }
}
