// The MCP servers that a harness's files define.

import type { HarnessFile } from "../../../model/evidence";
import { uniqueBy } from "../../../util/collections";
import { object } from "../../../util/json";
import { isServerList, jsonDeclaration } from "./declarations";

export interface Server {
  /** As the client gives it: `plugin:kit:tickets` for a plugin's. */
  name: string;
  file: HarnessFile;
  line: number;
}

/** Its name as it stands in the names of its tools. */
export function toolPrefixOf(server: string): string {
  return server.replace(/[^\w-]/g, "_");
}

export function serverOfTool(tool: string): string | undefined {
  return tool.match(/^mcp__(.+?)__/)?.[1];
}

/** A name may be defined several times. */
export function serversIn(files: HarnessFile[]): Server[] {
  const lists = files.filter((file) => file.role === "servers" || file.role === "plugin" || isServerList(file));
  // An organisation's list takes the place of all others.
  const managed = lists.filter(({ role, scope }) => role === "servers" && scope === "managed");
  const servers = (managed.length > 0 ? managed : lists).flatMap((file) => {
    const { values, lineOf } = jsonDeclaration(file);
    return Object.keys(object(values.mcpServers)).map((name) => ({
      name: file.plugin ? `plugin:${file.plugin}:${name}` : name,
      file,
      line: lineOf(["mcpServers", name]),
    }));
  });
  return uniqueBy(servers, ({ name, file }) => `${name}\0${file.path}`);
}
