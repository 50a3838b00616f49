import { type Command, Option } from "commander";
import { FORMS } from "../../core/analysis/lessons/learn/lesson";
import { DEFAULT_SAMPLES } from "../../core/analysis/prove/vocabulary";
import { SEVERITIES, STANDARD_DAYS } from "../../core/model/health";
import { projectAt, projectOnRecord } from "../input/project-folder";
import { daysOrDay, each, wholeNumber } from "./values";

export function addImprovingCommands(program: Command): void {
  program
    .command("prove")
    .description("send a round's request again, with and without some lines, and count what the model does")
    .argument("<round>", "its id, or the start of it")
    .option("--expect <regex>", "what to count, in a response's text or tool calls")
    .option("--without <text>", "leave out the lines that hold this (default: search for the lines that matter)", each)
    .option("--without-source <path>", "leave out all that came from this file", each)
    .option("--replace <text>", "put this in their place")
    .option("--samples <number>", "how many responses to take in each arm", wholeNumber, DEFAULT_SAMPLES)
    .option("--max-usd <dollars>", "stop before the cost could pass this", Number)
    .option("--upstream <url>", "where to send the requests (default: your base URL variable, else the provider)")
    .option("-y, --yes", "send them without asking")
    .option("--list", "show the experiments that were run on this round, and send nothing")
    .option("--json", "print JSON, with every response")
    .action(async (round, options) => (await import("../commands/prove")).prove(round, options));

  program
    .command("learn")
    .description("draft the fix for a finding or the lesson of an alert, try it on history, and write it")
    .argument("<id>", "of a finding or an alert, or the start of it")
    .addOption(new Option("--as <form>", "the form of the lesson (default: the first that fits)").choices(FORMS))
    .option("--symptom <text>", "what was seen")
    .option("--cause <text>", "why it happened")
    .option("--right-way <text>", "what to do instead")
    .option("--pattern <text>", "the rule's regex, the permission rule, the hook's command, or the entry's trigger")
    .option("--line <text>", "the corrected line, or the line of instruction, as it is to be written")
    .option("--project <folder>", "the project of the finding (default: this one, or the only one that has it)")
    .addOption(new Option("--prompt", "print a finding as a brief for your agent").conflicts(["as", "yes"]))
    .option("-y, --yes", "write it without asking")
    .option("--json", "print the lesson as JSON; it is written only with --yes")
    .action(async (id, options) => (await import("../commands/learn")).learn(id, options));

  program
    .command("gc")
    .description("check a project's harness, from its files and from what really ran")
    .argument("[folder]", "the project", ".")
    .addOption(
      new Option("--format <name>", "how to print the report")
        .choices(["text", "json", "markdown", "sarif", "prompt"])
        .default("text"),
    )
    .addOption(new Option("--json", "the same as --format json").implies({ format: "json" }))
    .option("--all", "print every finding, and the ignored ones")
    .addOption(
      new Option("--fail-on <severity>", "the least that exits with 1")
        .choices([...SEVERITIES, "never"])
        .default("error"),
    )
    .option(
      "--days <number>",
      `how far back from today to look at sessions (default: the ${STANDARD_DAYS} days up to the last one)`,
      wholeNumber,
    )
    .option("--fix", "make the mechanical repairs, after showing them")
    .addOption(
      new Option(
        "--ignore <finding>",
        "put a finding aside in reins.json, by its id, or one of its places as PATH:LINE",
      ).conflicts("fix"),
    )
    .option("--reason <text>", "why it is ignored")
    .addOption(
      new Option("--install-command [scope]", "add the /gc command to Claude Code")
        .choices(["project", "user"])
        .preset("project")
        .conflicts(["fix", "ignore"]),
    )
    .option("-y, --yes", "write without asking")
    .action(async (folder, options) => {
      const project = options.installCommand ? projectAt(folder) : await projectOnRecord(folder);
      const { checkAhead } = await import("../../collector/actions/health/check-ahead");
      const ahead = options.installCommand ? undefined : checkAhead(project);
      return (await import("../commands/gc")).gc(project, options, ahead);
    });

  program
    .command("report")
    .description("write a digest for a team in Markdown: work, spend, findings and changes to the harness")
    .argument("[folder]", "the project", ".")
    .addOption(
      new Option("--since <period>", "the days up to the project's last session, as 7d or 2w, or the first day")
        .argParser(daysOrDay)
        .default(7, "7d"),
    )
    .option("--json", "print JSON")
    .action(async (folder, options) =>
      (await import("../commands/report")).report(await projectOnRecord(folder), options),
    );

  program
    .command("rules")
    .description("show which of a project's instructions are kept, and which are broken")
    .argument("[folder]", "the project", ".")
    .option("--all", "print the rules that have no check too")
    .addOption(
      new Option(
        "--enforce <rule>",
        "draft a permission rule or a hook for a rule: its id, FILE:LINE or some of its words",
      ).conflicts(["check", "rule", "installCommand"]),
    )
    .addOption(
      new Option("--unenforce <rule>", "take a rule's permission rule or hook out again").conflicts([
        "enforce",
        "check",
        "rule",
        "installCommand",
      ]),
    )
    .option("--check <json>", "try this check on history, and offer to add it to reins.json")
    .option("--rule <words>", "the rule that the check is for: its id, or some of its words")
    .addOption(
      new Option("--install-command [scope]", "add the /draft-checks command to Claude Code")
        .choices(["project", "user"])
        .preset("project")
        .conflicts(["check", "rule"]),
    )
    .option("-y, --yes", "write without asking")
    .option("--json", "print JSON")
    .action(async (folder, options) => {
      const rule = options.enforce ?? options.unenforce;
      return rule === undefined
        ? (await import("../commands/rules")).rules(projectAt(folder), options)
        : (await import("../commands/enforce")).enforce(projectAt(folder), rule, options);
    });

  program
    .command("eval")
    .description("give each task in evals/cases to an agent, in a copy of the project, and check what it does")
    .usage("[options] [folder] [-- agent command...]")
    .argument("[words...]", "the project, then -- and the agent (default: claude -p --permission-mode acceptEdits)")
    .option("--case <id>", "run only this case; may be given again", each)
    .option("--timeout <seconds>", "how long each case may take", Number, 600)
    .option("--keep", "keep the copies")
    .option("--json", "print JSON")
    .action(async (words, options) => (await import("../commands/eval")).evaluate(words, options));
}
