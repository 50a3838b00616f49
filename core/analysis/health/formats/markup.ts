// What sessions and a project's files say must not become markup, a link or a mention, in a pull request or a chat.

/** Hosts make links of these whatever is escaped in them, but not within code. */
const LINKED = /((?:\w{1,20}:\/\/|www\.|mailto:|xmpp:|[\w.+-]{0,64}@|#(?=\d))\S*[^\s.,;:!?)”"'])/i;
/** An underscore within a word, and the sign of an amount, are no markup. */
const MARKUP = /[\\`*[\]<>|~]|&(?=#?\w+;)|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|\$(?!\d)/gu;
const OPENS_BLOCK = /^(?:[#+=-]|\d+(?=[.)](?: |$)))/;

export function fence(text: string, least: number): string {
  return "`".repeat(Math.max(least, ...(text.match(/`+/g) ?? []).map(({ length }) => length + 1)));
}

export function code(text: string): string {
  const line = text.replace(/\s+/g, " ").trim();
  const padding = line.includes("`") ? " " : "";
  return line && fence(line, 1) + padding + line + padding + fence(line, 1);
}

/** One line, in which only what stands between backticks keeps its meaning. */
export function prose(text: string): string {
  const parts = text
    .replace(/\s+/g, " ")
    .trim()
    .split(/`([^`]+)`/)
    .flatMap((part, index) =>
      index % 2 === 1
        ? [code(part)]
        : part.split(LINKED).map((own, at) => (at % 2 === 1 ? code(own) : own.replace(MARKUP, "\\$&"))),
    )
    .filter(Boolean);
  // Two spans that touch would run their fences together.
  return parts
    .map((part, index) => (part.startsWith("`") && parts[index - 1]?.endsWith("`") ? ` ${part}` : part))
    .join("")
    .replace(OPENS_BLOCK, (start) => (/\d/.test(start) ? `${start}\\` : `\\${start}`));
}

export function section(heading: string, lines: string[]): string[] {
  return lines.length > 0 ? ["", `## ${heading}`, "", ...lines] : [];
}

/** Left out where there is no text. */
export function subItem(label: string, markdown: string | undefined): string[] {
  return markdown ? [`  - ${label}: ${markdown}`] : [];
}
