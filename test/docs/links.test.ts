import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { fromMarkdown } from "mdast-util-from-markdown";
import { expect, test } from "vitest";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const README = join(ROOT, "README.md");

const within = (node) => [node, ...(node.children ?? []).flatMap(within)];

/** As GitHub makes it. */
const anchorOf = (heading) =>
  within(heading)
    .map(({ value }) => value ?? "")
    .join("")
    .toLowerCase()
    .replace(/[^\p{L}\p{N} _-]/gu, "")
    .replaceAll(" ", "-");

function readPage(path) {
  const nodes = within(fromMarkdown(readFileSync(path, "utf8")));
  const links = nodes
    .filter(({ url }) => url !== undefined && !/^[a-z]+:/.test(url))
    .map(({ url }) => {
      const [file, anchor] = url.split("#");
      return { label: `${relative(ROOT, path)}: ${url}`, to: file ? resolve(dirname(path), file) : path, anchor };
    });
  return { links, anchors: nodes.filter(({ type }) => type === "heading").map(anchorOf) };
}

const docs = readdirSync(join(ROOT, "docs"), { recursive: true, encoding: "utf8" })
  .filter((name) => name.endsWith(".md"))
  .map((name) => join(ROOT, "docs", name));
const pages = new Map([README, join(ROOT, "CHANGELOG.md"), ...docs].map((path) => [path, readPage(path)]));

test("every relative link leads to a file, and every anchor to a heading", () => {
  const links = [...pages.values()].flatMap((page) => page.links);
  const dead = links.filter(({ to, anchor }) => (anchor ? !pages.get(to)?.anchors.includes(anchor) : !existsSync(to)));
  expect(links.length).toBeGreaterThan(pages.size);
  expect(dead.map(({ label }) => label)).toEqual([]);
});

test("links lead from the README to every page", () => {
  const reached = new Set([README]);
  for (const path of reached) for (const { to } of pages.get(path)?.links ?? []) reached.add(to);
  expect([...pages.keys()].filter((path) => !reached.has(path))).toEqual([]);
});
