import { resolve } from "node:path";
import { eraseAll, isUnfinished, openToErase, resume, withReserve } from "../../collector/actions/prune";
import { reinsHome } from "../../collector/system/home";
import { projectName } from "../../core/model/projects";
import type { Summary } from "../../core/model/session";
import { sum } from "../../core/util/collections";
import { formatBytes, formatDate, plural, shortId } from "../../core/util/format";
import { preview } from "../../core/util/text";
import { markOf } from "../../db/evidence/gate";
import { withHome } from "../../db/exclusions/project-folders";
import { type Choice, choose } from "../../db/prune/choose";
import { usedBytes } from "../../db/prune/room";
import { diskBytes, scrub } from "../../db/prune/scrub";
import { matchSessions } from "../../db/sessions";
import { reading, type Store } from "../../db/store/connection";
import { onlySession, openCaughtUp } from "../input/reading";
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
  const lines = (isWhole ? all : all.slice(-LISTED)).map(({ id, endedAt, title, ...session }) =>
    harmless(
      [shortId(preview(id)), formatDate(endedAt), preview(projectName(session) ?? "-", 18), preview(title, 80)].join(
        "  ",
      ),
    ),
  );
  if (lines.length < all.length) lines.unshift(`… ${plural(all.length - lines.length, "older session")}`);
  if (lines.length > 0) print(lines);
}

async function agreed(choice: Choice, { yes, json }: Options): Promise<boolean> {
  if (describe([choice]) === "") return false;
  if (yes) return true;
  if (!json) list(choice, false);
  if (canAsk() && (await confirmed(`Erase ${describe([choice])}? That cannot be undone.`))) return true;
  tell(canAsk() ? "They were not erased." : `Nothing was erased. Add --yes to erase ${describe([choice])}.`);
  process.exitCode = 1;
  return false;
}

async function pruneIn(home: string, options: Options): Promise<void> {
  const { olderThan, maxSize, project, session, dryRun = false, json } = options;
  const [age, maxBytes] = [amount("--older-than", olderThan, AGES), amount("--max-size", maxSize, SIZES)];
  if (age === undefined && maxBytes === undefined && !project && !session)
    throw new UsageError("Say what to erase: --older-than, --max-size, --project or --session.");
  if (project?.some((path) => path.trim() === "")) throw new UsageError("--project takes a folder.");
  const open = (): Promise<Store> => openCaughtUp({ search: maxBytes !== undefined });
  const store = await (dryRun ? open() : openToErase(home, open));
  const bytesBefore = diskBytes(store);
  const isResumed = !dryRun && resume(store);
  const match = (prefix: string): string[] => matchSessions(store, prefix);
  // A prune that is run again must not take an erased session's id for the start of another's.
  const isErased = (id: string): boolean =>
    match(id).length === 0 ? isResumed : markOf(store, id) !== undefined && !match(id).includes(id);
  const selection = {
    sessions: session?.filter((id) => !isErased(id)).map((id) => onlySession(store, id)),
    projects: project?.map((path) => (/^\w:[\\/]/.test(path) ? path : resolve(withHome(path)))),
    before: age === undefined ? undefined : Date.now() - age,
    maxBytes,
  };
  const choices = dryRun
    ? [reading(store, () => choose(store, selection))]
    : await eraseAll(store, selection, options.yes || canAsk(), (choice) => agreed(choice, options));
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
  if (!dryRun && isUnfinished(store)) scrub(store);
  if (!dryRun && !process.exitCode && usedBytes(store) > (maxBytes ?? Infinity))
    tell(`The database is still over ${maxSize}, and holds nothing more that these flags may erase.`);
}

export function prune(options: Options): Promise<void> {
  const home = reinsHome();
  return options.dryRun ? pruneIn(home, options) : withReserve(home, () => pruneIn(home, options));
}
