// The checks in a command line, and what its pipes and operators let through of their exit codes and their output.

import { type Command, parse, type Redirection, type Statement, type SyntaxNode } from "unbash";
import type { CheckRun } from "../../model/effects";
import type { CheckLine, CheckStep } from "../../model/fingerprints";
import { attempt } from "../../util/attempt";
import { digest } from "../../util/digest";
import { resolveFrom } from "../../util/recorded-paths";
import { baseName } from "../../util/text";
import { checkProgram, unwrapped } from "./check-programs";
import { runsCheck } from "./commands";
import { steadyText } from "./steady-text";
import { toldExit, writesFile } from "./told-exit";

const MAX_COMMAND = 20_000;
const MAX_WORDS = 40;
const DEFAULT_LINES = 10;
/** A runner's last words may take this many lines. */
const MIN_TAIL = 3;
const DROPS_BLANKS = /^-E?vE? \^(?:\\s\*| \*)?\$$/;
const SEEKING = /^-i?Ei? \(?([^()]+)\)?$/;
const COUNTING = /^grep (?:-c (.+)|(.+) \| wc -l)$/;
const FAULT_MARK = /^\^?(?:\(fail\)|error TS|--- FAIL:?|FAILED)$/;
/** These seldom fail, and a `cd` that does says so. */
const HARMLESS = /^(?:cd|pushd|popd|echo|printf|export|set|source|\.|pwd|true|sleep|mkdir|rm|tail|head|tee|)$/;

/** Where a command stands in its line. */
interface Place extends Pick<CheckStep, "shows" | "limit" | "keepsCounts"> {
  /** The line exits with 0 only if this ran, and did so too. */
  vouched: boolean;
  /** Its failure may be the line's. */
  decides: boolean;
  /** It may run any number of times. */
  repeats: boolean;
}

function wordsOf({ name, args }: Command): string[] {
  return [
    name?.value ?? "",
    ...args.slice(0, MAX_WORDS).map((word) => (word.type === "Word" ? word.value : word.text)),
  ];
}

function throughFilter(place: Place, filter: SyntaxNode): Place {
  const [name, ...args] = filter.type === "Command" ? wordsOf(filter) : [];
  if (name === "tee" || name === "cat") return place;
  if (name === "grep" && place.shows === "all" && DROPS_BLANKS.test(args.join(" "))) return place;
  const sought = name === "grep" && place.shows === "all" ? args.join(" ").match(SEEKING)?.[1]?.split("|") : undefined;
  if (sought?.includes("passed") && sought.includes("failed")) return { ...place, shows: "some", keepsCounts: true };
  const [isCount, count = DEFAULT_LINES] = args.join(" ").match(/^(?:(?:-n ?|-|--lines=)(\d+))?$/) ?? [];
  if (isCount === undefined || place.shows !== "all") return { ...place, shows: "some", keepsCounts: undefined };
  if (name === "head") return { ...place, shows: "start", limit: Number(count) };
  return { ...place, shows: name === "tail" && Number(count) >= MIN_TAIL ? "end" : "some", limit: Number(count) };
}

/** Whether a pipeline is a check whose output is reduced to the number of its faults. */
function countsFaults(commands: readonly SyntaxNode[]): boolean {
  const [run = [], ...filters] = commands.map((node) => (node.type === "Command" ? wordsOf(node) : []));
  const [, counted, piped] =
    filters
      .map((words) => words.join(" "))
      .join(" | ")
      .match(COUNTING) ?? [];
  return FAULT_MARK.test(counted ?? piped ?? "") && checkProgram(run) !== undefined;
}

function redirected(place: Place, redirects: readonly Redirection[]): Place {
  return redirects.some(writesFile) ? { ...place, shows: "some" } : place;
}

interface Found {
  step: CheckStep;
  run: CheckRun;
}

class Reader {
  readonly known: Found[] = [];
  /** Commands that are only named like checks. */
  readonly likely: Found[] = [];
  /** For each command whose failure may be the line's: whether it is a check. */
  readonly deciders: boolean[] = [];
  /** What its `echo` commands print. */
  readonly echoed: string[] = [];
  /** It has a command that might keep a check from running, and say nothing. */
  hasOthers = false;
  countsFaults = false;
  private folder?: string;
  private errexit = false;
  private pipefail = false;

  /** The exit code of `byFirst`, a pipeline, is that of its first command. */
  constructor(private readonly byFirst?: SyntaxNode) {}

  list(statements: readonly Statement[], place: Place): void {
    for (const [index, { command, background }] of statements.entries()) {
      const counts = !background && (this.errexit || index === statements.length - 1);
      const own = counts ? place : { ...place, vouched: false, decides: false };
      this.node(command, background ? { ...own, shows: "some" } : own);
    }
  }

  private node(node: SyntaxNode, place: Place): void {
    if (node.type === "Command") this.command(node, redirected(place, node.redirects));
    else if (node.type === "Redirected") this.node(node.command, redirected(place, node.redirects));
    else if (node.type === "Subshell" || node.type === "BraceGroup") this.list(node.body.commands, place);
    else if (node.type === "AndOr")
      for (const [index, command] of node.commands.entries()) {
        const isCaught = node.operators.includes("||", index);
        const isFallback = node.operators[index - 1] === "||";
        this.node(command, {
          ...place,
          vouched: place.vouched && !isCaught && !isFallback,
          decides: place.decides && !isCaught,
          shows: isFallback ? "some" : place.shows,
        });
      }
    else if (node.type === "Pipeline") {
      this.countsFaults = countsFaults(node.commands);
      for (const [index, command] of node.commands.entries()) {
        const filters = node.commands.slice(index + 1);
        const seen = filters.reduce(throughFilter, { ...place, shows: "all" });
        const own = place.shows === "all" ? seen : seen.shows === "all" ? place : { ...place, shows: "some" as const };
        const setsExit = node === this.byFirst ? index === 0 : filters.length === 0 || this.pipefail;
        const counts = setsExit && !node.prefixes.some(({ type }) => type === "Negation");
        // A command that `head` cuts short fails for that alone.
        const decides = counts && place.decides && seen.shows !== "start";
        this.node(command, { ...own, vouched: counts && place.vouched, decides });
      }
    } else {
      this.hasOthers = true;
      if (place.decides) this.deciders.push(false);
      const bodies = node.type === "If" ? [node.clause, node.then, node.else] : node.type === "For" ? [node.body] : [];
      for (const body of bodies) this.list(body?.commands ?? [], { ...place, vouched: false, repeats: true });
    }
  }

  private command(node: Command, place: Place): void {
    const words = wordsOf(node);
    const name = baseName(words[0] ?? "");
    if (/^(?:ba|z)?sh$/.test(name) && /^-\w?c$/.test(words[1] ?? "")) {
      this.list(parse(words[2] ?? "").commands, place);
      return;
    }
    if (name === "echo") this.echoed.push(words.slice(1).join(" "));
    if (name === "cd")
      this.folder =
        this.folder && /^\w[^:]*$/.test(words[1] ?? "") ? resolveFrom(this.folder, words[1] ?? "") : words[1];
    if (name === "set") {
      this.errexit ||= words.some((word) => /^-\w*e/.test(word));
      this.pipefail ||= words.includes("pipefail");
    }
    const program = checkProgram(words);
    if (place.decides && !HARMLESS.test(name)) this.deciders.push(program !== undefined && !program.mayFailItself);
    this.hasOthers ||= !program && !HARMLESS.test(name);
    const { shows, limit, keepsCounts, repeats } = place;
    const isHeard = program !== undefined && !program.mayFallSilent && !repeats;
    const step: CheckStep = {
      shows,
      limit,
      keepsCounts,
      repeats: repeats || undefined,
      vouched: (program && place.vouched && !program.hidesFailure) || undefined,
      onFailure: isHeard ? (program.announcesFailure ? "announces" : "prints") : undefined,
    };
    const found = (): Found => ({ step, run: { command: unwrapped(words).join(" "), folder: this.folder } });
    if (program) this.known.push(found());
    else if (runsCheck(words.map((word) => word.replace(/\s/g, "\0")))) this.likely.push(found());
  }
}

export function checkLineOf(command: string): (CheckLine & { runs: CheckRun[] }) | undefined {
  if (command.length > MAX_COMMAND) return undefined;
  // A line may be nested too deeply for the stack.
  return attempt(() => {
    const { statements, pipeline, ...told } = toldExit(parse(command).commands);
    const reader = new Reader(pipeline);
    reader.list(statements, {
      shows: "all",
      vouched: true,
      decides: true,
      repeats: false,
    });
    const { known, likely, deciders, echoed } = reader;
    const found = known.length > 0 ? known : likely;
    if (found.length === 0) return undefined;
    return {
      steps: found.map(({ step }) => step),
      runs: found.map(({ run }) => run),
      ownsFailure: (deciders.length > 0 && deciders.every(Boolean)) || undefined,
      whenSilent: echoed.length > 0 && !reader.hasOthers ? digest(steadyText(echoed.join("\n").trim())) : undefined,
      countsFaults: (reader.countsFaults && statements.length === 1) || undefined,
      ...told,
    };
  });
}
