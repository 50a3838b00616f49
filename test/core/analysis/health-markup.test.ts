import { createElement } from "react";
import { renderToStaticMarkup } from "react-dom/server";
import ReactMarkdown from "react-markdown";
import remarkGfm from "remark-gfm";
import { expect, test } from "vitest";
import { prose } from "../../../core/analysis/health/formats/markup";
import { shuffled } from "../../support/random";

const rendered = (children) =>
  renderToStaticMarkup(createElement(ReactMarkdown, { remarkPlugins: [remarkGfm], children }));

const HOSTILE = [
  ..."` `` ``` * ** _ __ ~~ # - + > | \\ [ ] ( ) ! < 1. 2) --- === &amp; $x$".split(" "),
  ...["\n\n", " ", " ", "word", "名前", "<img src=x>", "<!channel>", "[a](b)", "![a](b)", "[^1]", "[ ] "],
  ...["https://example.com/a", "www.example.com", "a@example.com", "@everyone", "#12"],
];

test("recorded text becomes no markup, link or mention, whatever it holds", () => {
  for (let seed = 0; seed < 400; seed++) {
    const text = shuffled(HOSTILE, seed)
      .slice(0, 2 + (seed % 9))
      .join("");
    const inner = rendered(`- ${prose(text)}`).replace(/^<ul>\n<li>|<\/li>\n<\/ul>$/g, "");
    expect(inner.replace(/<code>[^<]*<\/code>/g, " "), JSON.stringify(text)).not.toMatch(/<|@\w|#\d/);
  }
});

test("what is no markup is left as it is, so that a chat shows it well", () => {
  const text = "`npm run a_b` fails in snake_case.py, at a cost of $3.20 (60%)!";
  expect(prose(text)).toBe(text);
  expect(prose("Ask @ann, see https://example.com/a.")).toBe("Ask `@ann`, see `https://example.com/a`.");
});
