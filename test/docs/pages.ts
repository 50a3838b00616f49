// The reference pages that are made from the code.

import { Command } from "commander";
import { addCommands } from "../../cli/options";
import { DETECTORS } from "../../core/analysis/alerts";
import { CHECKS } from "../../core/analysis/health/checks";

const page = (title: string, intro: string, sections: string[]): string =>
  `${[`# ${title}`, `${intro}\nThis page is generated from the code by \`npm test -- docs/generated -u\`.`, ...sections].join("\n\n")}\n`;

/** Padded as the formatter would. */
function table(head: string[], body: string[][]): string {
  const rows = [head, ...body].map((cells) => cells.map((cell) => cell.replaceAll("|", "\\|")));
  const widths = head.map((_, column) => Math.max(...rows.map((cells) => cells[column].length)));
  return [rows[0], widths.map((width) => "-".repeat(width)), ...rows.slice(1)]
    .map((cells) => `| ${cells.map((cell, column) => cell.padEnd(widths[column])).join(" | ")} |`)
    .join("\n");
}

const code = (text: string): string => `\`${text}\``;
const sentence = (text: string): string => `${text[0].toUpperCase()}${text.slice(1)}.`;

export function checksPage(): string {
  const sections = Object.entries({ files: "From files", sessions: "From recorded sessions" });
  return page(
    "Health checks",
    "These are the problems that [`reins gc`](health.md) looks for.",
    sections.flatMap(([reads, heading]) => [
      `## ${heading}`,
      ...CHECKS.filter((check) => check.reads === reads).map(
        ({ name, description }) => `### ${name}\n\n${description}`,
      ),
    ]),
  );
}

export function alertKindsPage(): string {
  const kinds = (family: string): string =>
    table(
      ["Kind", "Shown as", "Fires when"],
      DETECTORS.filter((own) => own.family === family).map((own) => [code(own.kind), own.title, own.description]),
    );
  const thresholds = DETECTORS.flatMap(({ kind, thresholds }) =>
    Object.entries(thresholds).map(([name, { standard, meaning }]) => [code(kind), code(name), `${standard}`, meaning]),
  );
  return page("Kinds of alert", "These are the [alerts](alerts.md) that Reins raises within a session.", [
    "## Loops",
    kinds("loop"),
    "## Pitfalls",
    kinds("pitfall"),
    "## Thresholds",
    "You can [change these](alerts.md#thresholds) in `config.json`.",
    table(["Kind", "Threshold", "Default", "What it counts"], thresholds),
  ]);
}

export function flagsPage(): string {
  const program = new Command("reins").enablePositionalOptions();
  addCommands(program);
  const help = program.createHelp();
  return page(
    "Flags",
    "These are the arguments and flags of every [command](commands.md), as `reins COMMAND --help` prints them.",
    program.commands.flatMap((command) => [
      `## reins ${command.name()}`,
      `\`\`\`\n${help.commandUsage(command)}\n\`\`\``,
      sentence(command.description()),
      table(
        ["Argument or flag", "Meaning"],
        [
          ...help.visibleArguments(command).map((own) => [code(own.name()), help.argumentDescription(own)]),
          ...command.options.map((own) => [code(own.flags), help.optionDescription(own)]),
        ],
      ),
    ]),
  );
}
