import { type Check, type Detection, shownPath } from "../../../../model/interfaces/check";
import { groupBy } from "../../../../util/collections";
import { text } from "../../../../util/json";
import { clientFrontMatter } from "../../common/front-matter";

export const duplicateAgent: Check = {
  name: "duplicate-agent",
  title: "Two agents of one name",
  description:
    "Files in one `agents` folder, at any depth, give the same `name`, so Claude Code loads only one of them. Exact copies are only noted. A project's agent that replaces the user's or a plugin's is not reported.",
  reads: "files",
  run: (subject) => {
    const agents = subject.files.flatMap((file) => {
      const { fields } = file.role === "agent" && !file.plugin ? clientFrontMatter(file.text) : { fields: undefined };
      const name = text(fields?.name);
      const folder = file.path.replace(/(\/\.claude\/agents)\/.*/, "$1");
      return name && fields?.description ? { file, name, folder: folder === file.path ? file.scope : folder } : [];
    });
    return [...groupBy(agents, ({ folder, name }) => `${folder}\0${name}`).values()].flatMap((group): Detection[] => {
      const [first, ...others] = group;
      if (!first || others.length === 0) return [];
      const { file, name, folder } = first;
      const isCopy = new Set(group.map((one) => one.file.text.replaceAll("\r\n", "\n").trim())).size === 1;
      const paths = others.map((other) => shownPath(other.file.path, subject)).join(", ");
      return [
        {
          severity: isCopy ? "info" : "warning",
          path: file.path,
          line: file.text.split("\n").findIndex((line) => line.startsWith("name:")) + 1 || 1,
          about: name,
          fault: `${folder} ${isCopy}`,
          evidence: `name: ${name}`,
          message: `The agent ${name} is also defined in ${paths}, and Claude Code loads only one of them.`,
          fix: isCopy ? "Keep one of the copies." : "Give each a name of its own, or keep only one.",
        },
      ];
    });
  },
};
