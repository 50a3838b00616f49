// Finds the file and the line of each piece that came from the user's harness.

import { GUARD_OPENING, GUARD_SOURCE } from "../../../model/alerts";
import type { Piece } from "../../../model/context";
import type { HarnessFile } from "../../../model/evidence";
import { type HookDefinition, isNamedBy, theOnly } from "../../../model/hook-definitions";
import { FROM_MOD, SUBAGENT_REPORT } from "../../../model/interfaces/harness";
import type { Setting } from "../../../model/snapshots";
import { cutAtPlaces, locateComputed, locatePrinted } from "../../../protocols/wire/printed-lines";
import { sum } from "../../../util/collections";
import { relativeTo } from "../../../util/format";
import { object, parseJson, text } from "../../../util/json";
import { fitsMasked } from "../../../util/masked-text";
import { folderOf, isWithin, withSlashes } from "../../../util/recorded-paths";
import { baseName } from "../../../util/text";
import { jsonDeclaration } from "../common/declarations";
import { allHooks } from "../common/hooks";
import { importsNaming } from "../common/imports";
import { filesNamed, globsOf, LOAD_REASONS, matchesGlob } from "../common/instruction-files";
import { isLoadedByName } from "../common/loading";
import { SCHEDULING_TOOLS } from "../common/names";
import { SCRIPT_LABEL } from "../common/relayed";
import { TIMER_LABEL } from "../common/sources";
import { PLACEHOLDER, splitOutBodies } from "./file-bodies";
import { pathsInCommand } from "./touched";
import { locateChanged, traceMods } from "./trace-mods";
import { commandBehind, traceList } from "./trace-named";
import { serverTracer } from "./trace-servers";

/** The path that the client gives for the `claudeMd` setting. */
const MANAGED_TEXT = "<managed-settings>";

/** `touched` are the files that the round before read, wrote or named in a command. */
function reasonFor(path: string, loaded: Piece[], touched: string[], { project, files }: Setting): string | undefined {
  const short = (file: string): string => withSlashes(relativeTo(project, file));
  const importer = loaded.findLast(({ source, text }) =>
    importsNaming({ path: source.path ?? "", text }, path).some(
      ({ fault, isQuoted }) => !fault || (!isQuoted && !isLoadedByName(path)),
    ),
  );
  if (importer?.source.path) return LOAD_REASONS.imported(short(importer.source.path));
  const globs = globsOf(files.find((file) => file.path === path || file.realPath === path)?.text ?? "");
  for (const file of touched) {
    const glob = globs.find((pattern) => matchesGlob(short(file), pattern));
    if (glob) return LOAD_REASONS.glob(glob, short(file));
  }
  if (globs.length > 0) return LOAD_REASONS.glob(globs.join(", "), "a file");
  const isNested =
    project !== null &&
    isWithin(project, folderOf(path)) &&
    isLoadedByName(path) &&
    !/[\\/]\.claude[\\/]/.test(path.slice(project.length));
  if (isNested) return LOAD_REASONS.nested(short(touched.find((file) => isWithin(folderOf(path), file)) ?? "a file"));
  return /[\\/]rules[\\/]/.test(path) && touched.length > 0 && !files.some((file) => file.path === path)
    ? undefined
    : LOAD_REASONS.start;
}

function withLoadReasons(pieces: Piece[], setting: Setting): Piece[] {
  const loaded: Piece[] = [];
  let touched: { message?: number; paths: string[]; commands: string[] } = { paths: [], commands: [] };
  return pieces.map((piece) => {
    const { source, action, message } = piece;
    if (source.kind === "model" && touched.message !== message) touched = { message, paths: [], commands: [] };
    if (action && "path" in action) touched.paths.push(action.path);
    if (action?.kind === "shell") touched.commands.push(action.command);
    if ((source.kind !== "instructions" && source.kind !== "memory") || !source.path) return piece;
    const paths = [...touched.paths, ...touched.commands.flatMap((own) => pathsInCommand(own, setting.project))];
    // The client gives paths from the shell's folder, which need not be the project's.
    const reason = piece.reason?.replace(` ${setting.project}/`, " ") ?? reasonFor(source.path, loaded, paths, setting);
    loaded.push(piece);
    return { ...piece, reason };
  });
}

/** The client's words before and after a file's text. */
const HEADING =
  /^\s*(<system-reminder>\s*)?((tool\.call hook additional context: )?Contents of .*|Base directory for this skill: .*|# Output Style: .*)\n\s*/;
/** Auto-memory is sent as a quotation, after a line that says so. */
const QUOTING_NOTE = /^[^>\n].*"> ".*\n\n(?=>)/;
const CLOSING = /(?<!\s)\s*<\/system-reminder>\s*$/;
const HOOK_HEADING =
  /^\s*(?:<system-reminder>\s*)?(?:(\w+)(?::\S+)? hook (?:additional context|success|feedback|error|blocking error from command: ".*?"|stopped continuation):\s*)?/;

export function withoutHeading(text: string): string {
  return text.replace(HOOK_HEADING, "");
}

function traceFile(piece: Piece, path: string, files: HarnessFile[]): Piece[] {
  const heading = piece.text.match(HEADING)?.[0] ?? "";
  const note = piece.text.slice(heading.length).match(QUOTING_NOTE)?.[0] ?? "";
  const start = heading.length + note.length;
  const end = piece.text.length - (piece.text.slice(start).match(CLOSING)?.[0].length ?? 0);
  const named = files.filter((file) => withSlashes(file.path) === withSlashes(path));
  // The client names a linked rule by the path that the link leads to.
  const versions = named.length > 0 ? named : files.filter(({ realPath }) => realPath === path);
  // A worktree that was entered in mid-session may be on record only by its checkout's copy.
  const inCheckout = withSlashes(path).replace(/\/\.claude\/worktrees\/[^/]+/, "");
  const standIns = versions.length > 0 ? versions : files.filter((file) => withSlashes(file.path) === inCheckout);
  const own = { ...piece, source: { ...piece.source, path: versions[0]?.path ?? path } };
  return locateChanged(own, [start, end], standIns, files, {
    placeholder: PLACEHOLDER,
    quote: note ? /^> ?/ : undefined,
  });
}

/** The client does not always log which hook's output it passed on. The hook whose script has the words is the one. */
function traceHook(piece: Piece, hooks: HookDefinition[], files: HarnessFile[]): Piece[] {
  const [heading = "", event = piece.label?.split(" ")[0]] = piece.text.match(HOOK_HEADING) ?? [];
  const [quote = "", quoted = ""] = piece.text.slice(heading.length).match(/^\[(.*?)\]: /) ?? [];
  const start = heading.length + quote.length;
  const known = piece.source.hook ?? (hooks.some((hook) => isNamedBy(hook, quoted)) ? quoted : undefined);
  const own: Piece = { ...piece, certainty: known ? piece.certainty : "inferred" };
  const possible = hooks
    .filter((hook) => (known ? isNamedBy(hook, known) : hook.event === event))
    .map((hook) => {
      const pieces = locatePrinted(own, start, hook, files);
      return { hook, pieces, found: sum(pieces, ({ source, text }) => (source.line ? text.length : 0)) };
    });
  const most = Math.max(...possible.map(({ found }) => found));
  // Not every hook is on record, so the only known one need not be it.
  const best = possible.filter(({ found }) => found === most && (known || found > 0));
  return best[0] && theOnly(best.map(({ hook }) => hook)) ? best[0].pieces : [piece];
}

/** The client's notice that a subagent has ended holds that subagent's own words. */
function splitOutReport(piece: Piece): Piece[] {
  const { text } = piece;
  const [opening, end] = [text.indexOf("<result>"), text.lastIndexOf("</result>")];
  if (opening < 0 || end < opening) return [piece];
  const start = opening + "<result>".length;
  return [
    { ...piece, text: text.slice(0, start) },
    { ...piece, text: text.slice(start, end), source: { kind: "tool_result" }, label: SUBAGENT_REPORT },
    { ...piece, text: text.slice(end) },
  ];
}

/** Managed settings may hold instructions, all on the line of one key. */
function traceManaged(piece: Piece, files: HarnessFile[]): Piece[] {
  const start = piece.text.match(HEADING)?.[0].length ?? 0;
  const end = start + piece.text.slice(start).replace(CLOSING, "").trimEnd().length;
  const holds = ({ role, scope, text: source }: HarnessFile): boolean =>
    role === "settings" &&
    scope === "managed" &&
    fitsMasked(text(object(parseJson(source)).claudeMd)?.trim() ?? "", piece.text.slice(start, end));
  const file = files.find(holds);
  if (!file) return traceFile(piece, MANAGED_TEXT, files);
  const line = jsonDeclaration(file).lineOf(["claudeMd"]);
  return cutAtPlaces({ ...piece, source: { ...piece.source, path: file.path } }, [{ start, end, file, line }]);
}

function tracePiece(piece: Piece, files: HarnessFile[]): Piece[] {
  const { kind, path } = piece.source;
  if (piece.label === FROM_MOD) return [piece];
  if (path === MANAGED_TEXT) return traceManaged(piece, files);
  if ((kind === "instructions" || kind === "memory") && path) return traceFile(piece, path, files);
  if (kind === "hook" && withoutHeading(piece.text).startsWith(GUARD_OPENING))
    return [{ ...piece, source: GUARD_SOURCE }];
  if (kind === "hook") return traceHook(piece, allHooks(files), files);
  if (kind === "harness" && piece.text.includes("<task-notification>")) return splitOutReport(piece);
  if (kind === "tool_result" && piece.label === "TaskOutput" && piece.text.includes("agent</task_type>"))
    return [{ ...piece, label: SUBAGENT_REPORT }];
  if (piece.label === SCRIPT_LABEL)
    return locateComputed(
      piece,
      files.filter(({ role }) => role === "workflow"),
    );
  if (piece.label === "skill list" || piece.label === "agent list") return traceList(piece, files);
  const folder = kind === "skill" ? piece.text.match(/^Base directory for this skill: (.+)/)?.[1] : undefined;
  if (folder)
    return traceFile({ ...piece, reason: `the skill ${baseName(folder)} was invoked` }, `${folder}/SKILL.md`, files);
  if (kind === "output_style") {
    const [style] = filesNamed(files, ["output_style"], piece.text.match(/^# Output Style: (.+)/m)?.[1]);
    return style ? traceFile({ ...piece, reason: "it is the chosen output style" }, style.path, files) : [piece];
  }
  // These carry a file's text with no marker: an agent's prompt, a command's expansion, and in old versions a style.
  const isUnmarked =
    kind === "system_prompt" ||
    kind === "skill" ||
    piece.label === "expansion" ||
    (kind === "user" && piece.certainty === "inferred");
  if (!isUnmarked) return [piece];
  const roles = kind === "system_prompt" ? ["agent", "output_style"] : ["command", "skill"];
  return splitOutBodies(
    piece,
    files.filter((file) => roles.includes(file.role)),
  );
}

function traceCommand(piece: Piece, name: string, files: HarnessFile[]): Piece[] {
  const own: Piece = { ...piece, source: { kind: "skill" }, label: `/${name}`, reason: `/${name} was typed` };
  const [file] = filesNamed(files, ["command", "skill"], name);
  return file ? traceFile(own, file.path, files) : [own];
}

/** With no transcript to say so, a timer's prompt is known by the call that scheduled it. */
function withTimers(pieces: Piece[]): Piece[] {
  const scheduled = new Set<string>();
  return pieces.map((piece) => {
    const { label = "", action, source, certainty } = piece;
    if (action?.kind === "other" && SCHEDULING_TOOLS.includes(label)) scheduled.add(action.target.trim());
    const isTimers = source.kind === "user" && certainty === "inferred" && scheduled.has(piece.text.trim());
    return isTimers ? { ...piece, source: { kind: "message" }, label: TIMER_LABEL } : piece;
  });
}

export function trace(pieces: Piece[], setting: Setting): Piece[] {
  const traceServers = serverTracer(pieces, setting.files);
  const traced = withLoadReasons(withTimers(pieces), setting).flatMap((piece, index) => {
    if (piece.source.kind === "mcp") return traceServers(piece);
    const command = commandBehind(piece, pieces[index - 1]);
    return command ? traceCommand(piece, command, setting.files) : tracePiece(piece, setting.files);
  });
  const plugins = new Map<string | undefined, string | undefined>(
    setting.files.map(({ path, plugin }) => [path, plugin]),
  );
  return traceMods(traced, setting.files).map((piece) => {
    const plugin = plugins.get(piece.source.path);
    return plugin ? { ...piece, source: { ...piece.source, plugin } } : piece;
  });
}
