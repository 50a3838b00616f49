// The files that may declare hooks: settings, and the front matter of skills, commands and agents.

import { findNodeAtLocation, type JSONPath, parseTree } from "jsonc-parser";
import { isMap, isNode, isScalar, parseDocument } from "yaml";
import type { HarnessFile } from "../../../model/evidence";
import { type JsonObject, object, parseJson } from "../../../util/json";
import { bodyStart, lineAt } from "../../../util/markdown-file";
import { baseName } from "../../../util/text";
import { clientFrontMatter } from "./front-matter";

export interface Declaration {
  file: HarnessFile;
  values: JsonObject;
  /** The line of that key or entry, or else of the nearest one around it. */
  lineOf(at: JSONPath): number;
}

function declaration(file: HarnessFile, values: unknown, offsetOf: (at: JSONPath) => number | undefined): Declaration {
  const lineOf = (at: JSONPath): number => {
    const offset = at.length > 0 ? offsetOf(at) : 0;
    return offset === undefined ? lineOf(at.slice(0, -1)) : lineAt(file.text, offset);
  };
  return { file, values: object(values), lineOf };
}

export function jsonDeclaration(file: HarnessFile): Declaration {
  const tree = parseTree(file.text);
  return declaration(file, parseJson(file.text), (at) => {
    const node = tree && findNodeAtLocation(tree, at);
    return (node?.parent?.type === "property" ? node.parent : node)?.offset;
  });
}

function yamlDeclaration(file: HarnessFile, head: string): Declaration {
  const document = parseDocument(head.slice(0, head.lastIndexOf("---")), { logLevel: "silent" });
  return declaration(file, clientFrontMatter(file.text).fields, (at) => {
    const around = document.getIn(at.slice(0, -1), true);
    const node = isMap(around)
      ? around.items.find(({ key }) => isScalar(key) && key.value === at.at(-1))?.key
      : document.getIn(at, true);
    return isNode(node) ? node.range?.[0] : undefined;
  });
}

export function isServerList({ path }: HarnessFile): boolean {
  return baseName(path) === ".mcp.json";
}

export function declarationsOf(files: HarnessFile[]): Declaration[] {
  return files.flatMap((file) => {
    if (file.role === "settings") return isServerList(file) ? [] : jsonDeclaration(file);
    const head = ["skill", "command", "agent"].includes(file.role) ? file.text.slice(0, bodyStart(file.text)) : "";
    return /^hooks:/m.test(head) ? yamlDeclaration(file, head) : [];
  });
}
