import type { Harness } from "../../model/interfaces/harness";
import { promptFinder } from "../../protocols/generic";
import { decideCall, decideStart } from "./deciding";
import { lasting, relate } from "./relate";
import { COPILOT, isEvent, readRow } from "./rows";
import { appendedAt, splitText } from "./sources";
import { describeCall, readResult, typedIn } from "./tools";
import { provenance } from "./trace";

export const copilot: Harness = {
  name: COPILOT,
  title: "GitHub Copilot CLI",
  logs: {
    recognises: (row) => isEvent(row) && "parentId" in row,
    readRow: (row, path, line) => readRow(copilot, row, path, line),
  },
  messages: { splitText, findPrompt: promptFinder(splitText), typedIn, appendedAt },
  tools: { describeCall, readResult, questions: ["ask_user", "exit_plan_mode"] },
  deciding: { decideCall, decideStart },
  provenance,
  relate,
  lasting,
};
