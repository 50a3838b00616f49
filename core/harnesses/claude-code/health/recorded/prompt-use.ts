// The permission prompts that a person answered, where an allow rule would be safe to offer. What is safe is listed:
// no list of dangerous commands could be complete.

import type { Mask } from "../../../../model/interfaces/check";
import type { Answer } from "../../../../model/session-use";
import { text } from "../../../../util/json";
import { NOT_ALLOWED } from "../../deciding/reported";
import { readShellLine } from "../../permissions/shell-parts";
import { unwrapped } from "../../permissions/shell-programs";
import { type MadeCall, wasPrompted } from "./calls";

const MAX_COMMAND_CHARS = 500;
const TASK = String.raw`(?:test|tests|lint|build|check|typecheck|type-check|format|fmt|compile|verify)(?:[:_-][\w:-]+)?`;
const LAUNCHER = "(?:(?:npx|bunx|pnpm(?: exec)?|yarn|uv run|poetry run|bundle exec|python3? -m) )?";
const SAFE_COMMANDS = [
  `(?:npm|pnpm|yarn|bun)(?: run)? ${TASK}`,
  `(?:make|just|task|rake|deno(?: task)?|cargo|go|dotnet|swift|mix|mvn|gradle|\\./(?:gradlew|mvnw)) (?:${TASK}|clippy|vet)`,
  `${LAUNCHER}(?:tsc|eslint|prettier|biome (?:check|lint|format)|vitest|jest|mocha|playwright test|pytest|unittest|ruff (?:check|format)|mypy|pyright|black|flake8|rspec|rubocop|phpunit|shellcheck|golangci-lint run)`,
  String.raw`\./(?:(?:scripts?|bin)/)?${TASK}(?:\.sh)?`,
  "git add",
  "gh (?:pr|issue|run) (?:view|list|diff|checks|status)",
].map((pattern) => new RegExp(`^${pattern}(?= |$)`));
const RISKY =
  /(?<![a-z])(deploy|publish|release|prod|production|live|push|upload|install|migrate|reset|drop|delete|remove|clean|force|exec|execute|eval|create|update|write|send|set|run|secrets?|credentials?|tokens?|passwords?)(?![a-z])/i;
const LOOKS_UP = /(?<![a-z])(get|list|search|read|find|lookup|view|describe|resolve)(?![a-z])/i;
/** Other machines on a private network, and this one, have names that are not like this. */
const PUBLIC_HOST = /^([a-z\d-]+\.)+(?!local$|localhost$|internal$|lan$)[a-z]{2,}$/;

function safeParts(command: string): Pick<Answer, "stem" | "words">[] {
  return readShellLine(command).parts.flatMap((part) => {
    const words = unwrapped(part.words).map((word) => word.text);
    const stem = SAFE_COMMANDS.flatMap((pattern) => words.join(" ").match(pattern)?.[0] ?? [])[0];
    return stem && !RISKY.test(stem.replace(" run", "").replace(" exec", "")) ? [{ stem, words }] : [];
  });
}

/** A further task or flag can make a harmless command do anything: `make test deploy`. */
function hasRiskyArguments({ stem, words = [] }: Pick<Answer, "stem" | "words">): boolean {
  const rest = words.slice(stem.split(" ").length).filter((word) => !/[./]|^(--)?run$/.test(word));
  return rest.some((word) => RISKY.test(word) || (stem === "git add" && word === "-f"));
}

function subjectsOf({ tool, input = {} }: MadeCall): Pick<Answer, "stem" | "words">[] {
  if (tool === "Bash") return safeParts(text(input.command)?.slice(0, 20 * MAX_COMMAND_CHARS) ?? "");
  const host = tool === "WebFetch" ? URL.parse(String(input.url))?.hostname : undefined;
  if (host) return PUBLIC_HOST.test(host) ? [{ stem: `domain:${host}` }] : [];
  const action = tool.match(/^mcp__.+?__(.+)/)?.[1]?.replace(/(?<=[a-z])(?=[A-Z])/g, "_") ?? "";
  return tool === "WebSearch" || (LOOKS_UP.test(action) && !RISKY.test(action)) ? [{ stem: "" }] : [];
}

export function answersOf(calls: MadeCall[], mask: Mask): Answer[] {
  return calls.filter(wasPrompted).flatMap((call) => {
    const { tool, input = {}, outcome, decision, round } = call;
    const about = { tool, at: round.startedAt, round: round.id };
    if (outcome === "denied") return subjectsOf(call).map(({ stem }): Answer => ({ ...about, stem }));
    const command = text(input.command) ?? "";
    // An allow rule does not lift a prompt that a hook or a built-in check demands.
    const isLiftable = decision.asked === undefined || decision.asked === NOT_ALLOWED;
    if (!isLiftable || command.length > MAX_COMMAND_CHARS) return [];
    const subjects = subjectsOf(call).filter((subject) => !hasRiskyArguments(subject));
    // Masking searches the whole session, so it is the last test.
    if (subjects.length === 0 || (command !== "" && mask(command) !== command)) return [];
    return subjects.map((subject) => {
      const url = tool === "WebFetch" ? URL.parse(String(input.url))?.origin : undefined;
      return { ...about, ...subject, approved: tool === "Bash" ? { command } : { url } };
    });
  });
}
