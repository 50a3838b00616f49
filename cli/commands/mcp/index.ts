import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { firstClientWith } from "../../../collector/harnesses";
import { reinsHome } from "../../../collector/system/home";
import { once } from "../../../core/util/collections";
import { openStore } from "../../../db/store/open";
import { projectAt } from "../../input/project-folder";
import { tell } from "../../output/terminal";
import { mcpServer } from "./server";

export function mcp({ project, allProjects = false }: { project?: string; allProjects?: boolean }): void {
  const { env, stdin } = process;
  const folder = projectAt(project ?? firstClientWith("mcpCaller")(env).folder ?? ".");
  if (stdin.isTTY) tell("This is a server for an agent. Add it with: claude mcp add reins -- reins mcp");
  const store = once(() => openStore(reinsHome()));
  serveStdio(() => mcpServer({ store, folder, allProjects, env }), { onerror: ({ message }) => tell(message) });
}
