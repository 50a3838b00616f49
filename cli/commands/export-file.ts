import { extname, resolve } from "node:path";
import { checkedTarget, type ExportOptions, exportSession } from "../../collector/actions/share";
import {
  countOf,
  describeMasking,
  EXTENSIONS,
  type ExportReport,
  FORMAT_NAMES,
  type Format,
  MIN_HIDDEN,
} from "../../core/sharing/files/vocabulary";
import { formatBytes } from "../../core/util/format";
import { onlySession, openCaughtUp } from "../input/reading";
import { ProgressLine } from "../output/progress";
import { type JsonOption, printJson, tell, UsageError } from "../output/terminal";

interface FileOptions extends JsonOption, ExportOptions {
  out?: string;
  format?: Format;
  dryRun?: boolean;
}

function targetOf({ out, format, force = false }: FileOptions): { path: string; format: Format } {
  if (!out) throw new UsageError("Say where it goes: --out FILE, or --otlp URL.");
  const chosen = format ?? FORMAT_NAMES.find((name) => EXTENSIONS[name].includes(extname(out).toLowerCase()));
  if (!chosen) {
    const known = FORMAT_NAMES.map((name) => EXTENSIONS[name][0]).join(", ");
    throw new UsageError(`The name ${out} does not say which format. End it in one of ${known}, or add --format.`);
  }
  checkedTarget(resolve(out), force);
  return { path: resolve(out), format: chosen };
}

function tellOf({ path, bytes, masked }: ExportReport): void {
  const outcome =
    path === undefined ? "Nothing was written. An export would say:" : `Wrote ${path} (${formatBytes(bytes ?? 0)}).`;
  const details = (masked ?? []).flatMap((one) =>
    one.clues.length > 0 ? `  ${countOf(one)}: ${one.clues.join(", ")}` : [],
  );
  const advice = masked
    ? ["Masking goes by patterns, and can miss things. Look through the file, and name the rest with --hide."]
    : [];
  tell([`${outcome} ${describeMasking(masked)}`, ...details, ...advice].join("\n"));
}

export async function exportFile(prefix: string, options: FileOptions): Promise<void> {
  const { hide = [] } = options;
  if (hide.length > 0 && !options.mask) throw new UsageError("--hide masks a text, so it cannot go with --no-mask.");
  if (hide.some((text) => text.trim().length < MIN_HIDDEN))
    throw new UsageError(`A text to hide needs at least ${MIN_HIDDEN} characters.`);
  const target = options.dryRun ? undefined : targetOf(options);
  const store = await openCaughtUp();
  const progress = new ProgressLine();
  const report = await exportSession(store, onlySession(store, prefix), target, options, (...step) =>
    progress.show(...step),
  ).finally(() => progress.clear());
  (options.json ? printJson : tellOf)(report);
}
