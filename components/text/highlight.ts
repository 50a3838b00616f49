import { createLowlight } from "lowlight";
import { LANGUAGES } from "./languages";

/** Grammars take long on long lines, and no text may hold the page up. What lies past these stays plain. */
const MAX_LINE_CHARS = 1000;
const MAX_CHARS = 20_000;

export interface Token {
  text: string;
  className?: string;
}

const lowlight = createLowlight(Object.fromEntries(LANGUAGES.map(({ name, grammar }) => [name, grammar])));

type Node = ReturnType<typeof lowlight.highlight>["children"][number];

function tokensIn(node: Node, className?: string): Token[] {
  if (node.type === "text") return [{ text: node.value, className }];
  if (node.type !== "element") return [];
  const own = [node.properties.className].flat().find((name) => String(name).startsWith("hljs-"));
  return node.children.flatMap((child) => tokensIn(child, own ? String(own) : className));
}

/** The tokens of each line. Joined, they are that line again. */
export function highlight(lines: string[], language: string | undefined): Token[][] {
  if (!language) return lines.map((text) => [{ text }]);
  let size = 0;
  const affordable = lines.flatMap((line) => {
    const kept = line.length > MAX_LINE_CHARS ? "" : line;
    size += kept.length + 1;
    return size > MAX_CHARS ? [] : kept;
  });
  const found: Token[][] = [[]];
  const { children } = lowlight.highlight(language, affordable.join("\n"));
  for (const { text, className } of children.flatMap((child) => tokensIn(child)))
    for (const [index, part] of text.split("\n").entries()) {
      if (index > 0) found.push([]);
      if (part) found.at(-1)?.push({ text: part, className });
    }
  return lines.map((text, index) => (affordable[index] && found[index]) || [{ text }]);
}
