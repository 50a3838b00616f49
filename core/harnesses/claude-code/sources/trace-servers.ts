// All MCP servers' instructions share one reminder, in which each has its name for a heading.

import type { Piece } from "../../../model/context";
import type { HarnessFile } from "../../../model/evidence";
import { once } from "../../../util/collections";
import { serverOfTool, serversIn, toolPrefixOf } from "../common/servers";

export const listsDeferredTools = ({ label = "" }: Piece): boolean => label.startsWith("deferred tools");

/** Gives a piece of kind `mcp` the file and the plugin that define its server. `pieces` are those of the whole request. */
export function serverTracer(pieces: Piece[], files: HarnessFile[]): (piece: Piece) => Piece[] {
  const servers = once(() => serversIn(files));
  const withTools = once(() => {
    const tools = pieces.flatMap((piece) =>
      piece.part === "tools" ? (piece.label ?? "") : listsDeferredTools(piece) ? piece.text.split("\n") : [],
    );
    return new Set(tools.map(serverOfTool));
  });
  return (piece) => {
    if (piece.part === "tools") {
      const server = servers().find(({ name }) => toolPrefixOf(name) === serverOfTool(piece.label ?? ""));
      return [{ ...piece, source: { ...piece.source, plugin: server?.file.plugin } }];
    }
    const traced: Piece[] = [];
    for (const text of piece.text.split(/^(?=## )/m)) {
      const name = text.match(/^## (.+)/)?.[1] ?? "";
      const [server, rival] = servers().filter((other) => other.name === name);
      const last = traced.at(-1);
      // The instructions may have headings of their own. One word could be either, so it gets no file.
      if (last && !server && name.includes(" ") && !withTools().has(toolPrefixOf(name))) last.text += text;
      else {
        const path = rival ? undefined : server?.file.path;
        const reason = path ? `its server ${name} is defined on line ${server?.line}` : piece.reason;
        traced.push({
          ...piece,
          text,
          reason,
          source: { kind: "mcp", path, plugin: name.match(/^plugin:(.+?):/)?.[1] },
        });
      }
    }
    return traced;
  };
}
