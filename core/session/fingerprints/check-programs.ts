// Which programs run tests, a build or a linter, and so say by their exit code how it went.

import { baseName } from "../../util/text";

export interface CheckProgram {
  /** It may exit with 0 after a failure. */
  hidesFailure?: boolean;
  /** Its last line says so whenever it fails. */
  announcesFailure?: boolean;
  /** It may be ended without a word, or its output be rewritten. */
  mayFallSilent?: boolean;
  /** Its wrapper may fail before the check starts. */
  mayFailItself?: boolean;
}

const CHECKERS =
  /^(?:pytest|py\.test|unittest|tox|nox|jest|vitest|mocha|ava|rspec|phpunit|pest|ctest|gotestsum|tsc|tsgo|vue-tsc|svelte-check|[\w-]+lint(?:-cli2?)?|flake8|mypy|(?:based)?pyright|rubocop|shellcheck|staticcheck|phpstan|psalm|phpcs|msbuild|gcc|g\+\+|cc|clang(?:\+\+)?|rustc|javac|tsup|webpack)$/;
/** These check only when a flag says so. */
const CHECK_FLAGS = new Map([
  ...["prettier", "black", "isort", "ruff", "cargo"].map((name) => [name, "--check"] as const),
  ["node", "--test"],
  ["cmake", "--build"],
]);
/** The first word after these names what they do. */
const BY_SUBCOMMAND =
  /^(?:npm|pnpm|yarn|bun|deno|composer|cargo|go|dotnet|swift|mix|zig|dart|flutter|bazel(?:isk)?|meson|biome|ruff|playwright|cypress|next|nuxt|vite|astro|ng|nest|rails|artisan|manage\.py|lerna|hatch)$/;
/** These take several targets. */
const BY_TARGETS = /^(?:make|gmake|ninja|just|task|rake|turbo|nx|mvnw?|gradlew?|sbt|xcodebuild)$/;
const BUILDS_BY_DEFAULT = /^(?:g?make|ninja|xcodebuild)$/;
const TASK =
  /(?:^|[:_-])(?:tests?|specs?|e2e|lint|build|type-?check|check|verify|validate|compile|clippy|vet|nextest|tsc|analy[sz]e|credo|dialyzer)(?:$|[:_-]|[A-Z])/;
const NOT_A_CHECK = /(?:^|[:_-])(?:watch|clean|setup|install|ui|serve|dev)(?:$|[:_-])/;
const JVM_TASK = /^(?:package|install|assemble\w*)$/;
const ONLY_TELLS = /^--(?:version|help|init|list|listTests|collect-only|co|showConfig|print-config|dry-run|watch\w*)$/;
const TAKES_VALUE = /^(?:--(?:filter|cwd|dir|prefix|workspace|manifest-path|directory)|-[CFfj]|-pl|workspace)$/;

/** These run the command that follows their own arguments. */
const WRAPPERS =
  /^(?:npx|bunx|pnpx|uvx?|poetry|pipenv|pdm|conda|mise|bundle|rtk|timeout|env|time|sudo|nice|command|exec|xargs|xvfb-run|cross-env|dotenv|doppler|op|docker|docker-compose|podman|corepack|coverage|c8|nyc)$/;
const BUILDS_IMAGE = /^(?:docker(?:-compose| compose| buildx)?|podman) build /;
const NEEDS_SERVICE = /^(?:doppler|op|docker|docker-compose|podman)$/;
const STARTS_NOTHING =
  /^(?:add|remove|install|show|sync|pip|logs|pull|ps|rm|stop|build|up|-v|-V|grep|rg|git|gh|ls|read|find)$/;
const INTERPRETERS = /^(?:python[\d.]*|py|node|tsx|ruby|php|bash|sh|zsh)$/;
const CHECK_SCRIPT = /^(?:run[_-]?)?(?:tests?|lint|build|check|verify|ci)(?:\.sh)?$/;
/** A project's own scripts, such as `check-imports.sh`. Those that try something out may only print what they find. */
const LINT_SCRIPT = /^(?:lint|validate)[_-][\w-]+\.(?:sh|py|[cm]?[jt]s)$|^check[_-][\w-]+\.sh$/;
const TRIAL_SCRIPT = /^(?:run[_-])?(?:e2e[\w-]*\.(?:sh|py|[cm]?[jt]s)|(?:tests?|verify|smoke)[_-][\w-]+\.sh)$/;
const TEST_FILE = /^test_.*\.py$|[._](?:test|spec)\.\w{1,3}$|_tests?$/;

const nameOf = (word: string): string => baseName(word).replace(/@[\w.^~]+$|\.(?:exe|cmd|bat)$/, "");

/** The arguments that are neither flags nor their values. */
function operandsOf(args: string[]): string[] {
  const own = args.includes("--") ? args.slice(0, args.indexOf("--")) : args;
  return own.filter(
    (word, index) => !/^[-+]|=/.test(word) && !TAKES_VALUE.test(word) && !TAKES_VALUE.test(own[index - 1] ?? ""),
  );
}

const isTask = (word: string): boolean => TASK.test(word) && !NOT_A_CHECK.test(word) && !word.includes(".");

function bySubcommand(name: string, args: string[]): CheckProgram | undefined {
  const [first = "", second = ""] = operandsOf(args);
  const isScript = /^run(?:-script)?$|^task$/.test(first) && !/^(?:cargo|go|dotnet|swift|mix|dart|bazel)/.test(name);
  const task = isScript || /^(?:exec|dlx|x)$/.test(first) ? second : first;
  // Bun has commands of its own by these names, and reports on each package as it ends.
  const isBunScript = name === "bun" && (isScript || !/^(?:test|build)$/.test(task)) && !args.includes("--filter");
  const isQuiet = args.some((word) => /^(?:-s|--silent|--no-bail|--if-present)$/.test(word));
  if (isTask(task) && task !== "tsc") return { announcesFailure: (isBunScript || name === "pnpm") && !isQuiet };
  if (["biome ci", "cypress run"].includes(`${name} ${first}`)) return {};
  return task && /^(?:npm|pnpm|yarn|bun)$/.test(name) ? checkProgram(args.slice(args.indexOf(task))) : undefined;
}

function byTargets(name: string, args: string[]): CheckProgram | undefined {
  const targets = [...operandsOf(args), ...args.flatMap((word) => word.match(/^--targets?=(.+)/)?.[1] ?? [])];
  const builds = BUILDS_BY_DEFAULT.test(name) && targets.every((target) => target === "all");
  const checks = targets.some((target) => isTask(target) || (/^(?:mvn|gradle)/.test(name) && JVM_TASK.test(target)));
  return builds || checks
    ? { announcesFailure: /^(?:g?make|ninja|mvnw?)$/.test(name) && !args.includes("-i") }
    : undefined;
}

const MAX_WRAPPER_ARGUMENTS = 12;

function wrapped(name: string, args: string[]): CheckProgram | undefined {
  if (STARTS_NOTHING.test(args[args[0] === "compose" ? 1 : 0] ?? "")) return undefined;
  for (const [start, word] of args.slice(0, MAX_WRAPPER_ARGUMENTS).entries()) {
    // An inner wrapper's command is found by going on.
    const inner = WRAPPERS.test(word) ? undefined : checkProgram(args.slice(start));
    if (!inner) continue;
    const wrappers = [name, ...args.slice(0, start)];
    return {
      ...inner,
      hidesFailure: inner.hidesFailure || wrappers.includes("rtk"),
      mayFallSilent: inner.mayFallSilent || wrappers.includes("rtk") || wrappers.includes("timeout"),
      mayFailItself: wrappers.some((wrapper) => NEEDS_SERVICE.test(wrapper)),
    };
  }
  return undefined;
}

/** The check itself, without the programs that only start it. */
export function unwrapped(words: string[]): string[] {
  const isCheck = (word: string, at: number): boolean =>
    at <= MAX_WRAPPER_ARGUMENTS && !WRAPPERS.test(nameOf(word)) && checkProgram(words.slice(at)) !== undefined;
  return WRAPPERS.test(nameOf(words[0] ?? "")) ? words.slice(Math.max(0, words.findIndex(isCheck))) : words;
}

/** `words` are those of one simple command. */
export function checkProgram(words: string[]): CheckProgram | undefined {
  const [program = "", ...args] = words;
  const name = nameOf(program);
  if (args.some((word) => ONLY_TELLS.test(word))) return undefined;
  if (CHECKERS.test(name) || args.includes(CHECK_FLAGS.get(name) ?? "\0")) return {};
  if (BY_SUBCOMMAND.test(name)) return bySubcommand(name, args);
  if (BY_TARGETS.test(name)) return byTargets(name, args);
  if (BUILDS_IMAGE.test([name, ...args.slice(0, 2), ""].join(" "))) return {};
  if (WRAPPERS.test(name)) return wrapped(name, args);
  // A file of tests that is run by itself may only print what it finds.
  if (TEST_FILE.test(name) || TRIAL_SCRIPT.test(name)) return { hidesFailure: true, mayFallSilent: true };
  if (LINT_SCRIPT.test(name)) return { mayFallSilent: true };
  if (CHECK_SCRIPT.test(name) && program !== "test" && /[./]/.test(program)) return {};
  const script = args.findIndex((word) => !word.startsWith("-"));
  const isInline = args.slice(0, script).some((flag) => /^-(?:\w?c|e|p|n)$/.test(flag));
  return INTERPRETERS.test(name) && script >= 0 && !isInline ? checkProgram(args.slice(script)) : undefined;
}
