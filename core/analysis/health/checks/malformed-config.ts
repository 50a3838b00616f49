import type { Check } from "../../../model/interfaces/check";
import { errorMessage } from "../../../util/text";
import { ignoresIn, PROJECT_CONFIG } from "../ignores";

export const malformedConfig: Check = {
  name: "malformed-config",
  title: "Malformed reins.json",
  description: "The project's list of ignored findings cannot be read, so none is ignored.",
  reads: "files",
  run({ project, tree }) {
    const path = `${project}/${PROJECT_CONFIG}`;
    try {
      ignoresIn(tree.read(path) ?? "");
      return [];
    } catch (error) {
      const [, line, evidence = ""] = errorMessage(error).match(/^(?:Line (\d+): )?(.*)/s) ?? [];
      const [message, fix] = ["No finding is ignored, as this file cannot be used.", "Fix the file."];
      return [
        { severity: "error", path, line: Number(line) || undefined, about: PROJECT_CONFIG, message, evidence, fix },
      ];
    }
  },
};
