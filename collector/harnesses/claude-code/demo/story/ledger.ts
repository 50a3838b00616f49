// A second project, and a migration of 300 rounds in it that goes wrong in one place.

import type { Project } from "../project";
import { edit, failing, type HookRun, point, read, round, run, type Script, type ScriptLine, user } from "../script";

export const FORMATTER_IS_MISSING: HookRun = {
  command: "ruff format --quiet",
  exitCode: 127,
  says: "/bin/sh: 1: ruff: not found",
};

const SETTINGS = {
  permissions: { defaultMode: "acceptEdits", allow: ["Bash(pytest *)"] },
  hooks: { PostToolUse: [{ matcher: "Edit", hooks: [{ type: "command", command: FORMATTER_IS_MISSING.command }] }] },
};

export const LEDGER = {
  "CLAUDE.md": `# Ledger

Bookkeeping for the shop, in Python.

- Run \`pytest\` for the module that you changed.
- Check the books with \`python -m ledger.audit\` after a change.
- An entry is never changed once it is booked. Book a correction.
`,
  ".claude/settings.json": `${JSON.stringify(SETTINGS, null, 2)}\n`,
};

/** The machines have only `python3`. */
export function fixAuditLine(ledger: Project): void {
  ledger.edit("CLAUDE.md", "python -m", "python3 -m");
}

const AREAS = [
  "sales",
  "fees",
  "payouts",
  "vouchers",
  "shipping",
  "stock",
  "wages",
  "refunds",
  "tax",
  "bank",
  "loans",
  "rent",
];
const REPORTS = ["daily", "weekly", "monthly", "yearly", "by_country", "by_customer", "forecast", "export"];
const MODULES = AREAS.flatMap((area) => REPORTS.map((report) => `${area}/${report}`));
const TROUBLED = "tax/by_country";

const pathOf = (module: string): string => `ledger/${module}.py`;
const testOf = (module: string): string => `pytest tests/${module.replace("/", "/test_")}.py`;
const FLOAT = "sum(float(entry.amount) for entry in entries)";
const DECIMAL = "sum(Decimal(entry.amount) for entry in entries)";

function source(module: string): string {
  const [area, report] = module.split("/");
  return `from ledger.books import Decimal, entries_of


def ${report}(period):
    entries = entries_of("${area}", period)
    return ${FLOAT}
`;
}

/** Two tests want different things, and the agent fixes each by breaking the other. */
function goRoundInCircles(module: string): ScriptLine[] {
  const rounded = "sum(round(Decimal(entry.amount), 2) for entry in entries)";
  const fails = (test: string, error: string): ScriptLine =>
    round(failing(testOf(module), `FAILED ${test} - assert ${error}\n1 failed, 5 passed`));
  const perLine = fails("test_rounds_each_line", "Decimal('19.005') == Decimal('19.01')");
  const once = fails("test_rounds_the_total_once", "Decimal('57.03') == Decimal('57.02')");
  const circle = [
    round("Each line has to be rounded.", edit(pathOf(module), DECIMAL, rounded)),
    once,
    round("Only the total may be rounded.", edit(pathOf(module), rounded, DECIMAL)),
    perLine,
  ];
  const skip = `import pytest\n\npytestmark = pytest.mark.skip("rounding")`;
  return [
    perLine,
    ...circle,
    ...circle,
    point("These two tests contradict each other. I'll skip them and go on.", edit(CONFLICTING, "import pytest", skip)),
    round(run(testOf(module), "6 skipped")),
  ];
}

const CONFLICTING = "tests/tax/test_by_country.py";

function migrate(module: string, index: number): ScriptLine[] {
  const opening = index % REPORTS.length === 0 ? [`Next: ${module.split("/", 1)}.`] : [];
  return [
    round(...opening, read(pathOf(module))),
    round(edit(pathOf(module), FLOAT, DECIMAL)),
    ...(module === TROUBLED ? goRoundInCircles(module) : [round(run(testOf(module), `${3 + (index % 7)} passed`))]),
  ];
}

export const MIGRATION: Script = {
  scene: "long",
  model: "claude-haiku-4-5",
  files: {
    ...Object.fromEntries(MODULES.map((module) => [pathOf(module), source(module)])),
    [CONFLICTING]: "import pytest\n",
  },
  steps: [
    user("Move every report from float to Decimal"),
    ...MODULES.flatMap(migrate),
    round(run("pytest", "566 passed, 6 skipped")),
    round(`All ${MODULES.length} reports now add up in \`Decimal\`, and the test suite is green.`),
  ],
};
