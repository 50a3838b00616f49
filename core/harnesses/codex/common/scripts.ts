// The calls that a script of code mode is sure to make, read from its source. It is never run.

import { type AnyNode, parse } from "acorn";
import type { Claim } from "../../../model/claims";
import type { Harness, ToolReader } from "../../../model/interfaces/harness";
import { callClaim } from "../../../protocols/wire/claims";
import { isObject } from "../../../util/json";
import { inScript, SCRIPT_TOOL } from "./names";

/** What is inside these runs any number of times. */
const UNCERTAIN = /Function|^(If|Switch|For|ForIn|ForOf|While|DoWhile)Statement|^(Conditional|Logical|Catch|Class)/;

const isNode = (value: unknown): value is AnyNode => isObject(value) && typeof value.type === "string";

class ScriptReader {
  readonly calls: { tool: string; input: unknown }[] = [];
  private readonly constants = new Map<string, unknown>();
  private mayHaveLeft = false;
  mentions = 0;

  visit(node: AnyNode, isCertain: boolean): void {
    if (node.type === "Identifier" && node.name === "tools") this.mentions++;
    for (const child of Object.values(node).flat())
      if (isNode(child)) this.visit(child, isCertain && !UNCERTAIN.test(node.type));
    if (node.type === "VariableDeclaration" && node.kind === "const" && isCertain)
      for (const { id, init } of node.declarations) {
        const value = this.valueOf(init);
        // An object could be changed before it is used.
        if (id.type === "Identifier") this.constants.set(id.name, typeof value === "object" ? undefined : value);
      }
    if (node.type !== "CallExpression") return;
    const { callee, arguments: given } = node;
    if (callee.type === "Identifier" && callee.name === "exit") this.mayHaveLeft = true;
    if (!isCertain || this.mayHaveLeft || callee.type !== "MemberExpression") return;
    const isTool = callee.object.type === "Identifier" && callee.object.name === "tools";
    const tool = this.nameOf(callee.property, callee.computed);
    const input = given.length === 0 ? {} : this.valueOf(given[0]);
    if (isTool && typeof tool === "string" && input !== undefined) this.calls.push({ tool, input });
  }

  private nameOf(key: AnyNode, isComputed: boolean): unknown {
    return key.type === "Identifier" && !isComputed ? key.name : this.valueOf(key);
  }

  /** Undefined where only running the script would tell. */
  private valueOf(node: AnyNode | null | undefined): unknown {
    switch (node?.type) {
      case "Literal":
        return node.regex || node.bigint ? undefined : node.value;
      case "Identifier":
        return this.constants.get(node.name);
      case "TemplateLiteral":
        return node.expressions.length === 0 ? node.quasis[0]?.value.cooked : undefined;
      case "ArrayExpression": {
        const values = node.elements.map((element) => this.valueOf(element));
        return values.includes(undefined) ? undefined : values;
      }
      case "ObjectExpression": {
        const entries = node.properties.map((field) =>
          field.type === "Property" ? [this.nameOf(field.key, field.computed), this.valueOf(field.value)] : [undefined],
        );
        return entries.flat().includes(undefined) ? undefined : Object.fromEntries(entries);
      }
      default:
        return undefined;
    }
  }
}

function readScript(source: string): ScriptReader | undefined {
  try {
    const reader = new ScriptReader();
    reader.visit(parse(source, { ecmaVersion: "latest", sourceType: "module" }), true);
    return reader;
  } catch {
    return undefined;
  }
}

export function scriptClaims(
  harness: Harness,
  { call, tool, ids, quality }: Parameters<NonNullable<ToolReader["readCall"]>>[0],
  input: unknown,
): Claim[] {
  const script = tool === SCRIPT_TOOL && typeof input === "string" ? readScript(input) : undefined;
  if (!script) return [];
  return [
    { type: "gate", call, signals: { makesNoOtherCalls: script.mentions === script.calls.length } },
    ...script.calls.map(({ tool, input }, position) =>
      callClaim(harness, { call: inScript(call, position), tool, parent: call, ids, quality, position }, input),
    ),
  ];
}
