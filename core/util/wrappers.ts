// A program around an agent's client wraps its own additions to a prompt in tags such as `<system_instruction>`, which HTML has not.

const OPENING = /^<([a-z]+[_-][\w-]+)>/;
const CLOSING = /<\/([a-z]+[_-][\w-]{1,80})>$/;

/** What follows the elements that a text opens with. */
export function afterElements(text: string, opening: RegExp): string {
  let rest = text;
  for (let tag = rest.match(opening)?.[1]; tag; tag = rest.match(opening)?.[1]) {
    const end = rest.lastIndexOf(`</${tag}>`);
    if (end < 0) break;
    rest = rest.slice(end + tag.length + 3).trimStart();
  }
  return rest;
}

export function opensWithWrapper(prompt: string): boolean {
  return OPENING.test(prompt);
}

/** What the person typed. It is empty where they only attached something. */
export function withoutWrappers(prompt: string): string {
  const whole = prompt.trim();
  const tag = whole.match(OPENING)?.[1];
  const parts = whole.split(`</${tag}>`);
  // The person's words may stand between two wrappers of one kind.
  const between = parts.slice(1, -1).map((part) => part.split(`<${tag}>`, 1).join().trim());
  const rest = afterElements(whole, OPENING) || between.filter(Boolean).join("\n");
  const start = rest.indexOf(`<${rest.slice(-100).match(CLOSING)?.[1]}>`);
  return start > 0 && rest[start - 1] === "\n" ? rest.slice(0, start).trimEnd() : rest;
}
