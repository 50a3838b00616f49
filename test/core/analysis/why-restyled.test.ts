// Sentences are planted in harness files in one style, and spans of them are asked for in another.

import { expect, test } from "vitest";
import { indexed, loadedFile, OPENING, reminder, requests, snapshot, user } from "../../support/contexts";
import { seededBytes } from "../../support/random";

const SEEDS = [1, 2, 3];
const SPANS_PER_SENTENCE = 2;

const words = (list) => list.split(/\s+/);
const ENGLISH = {
  gap: " ",
  words:
    words(`always never run check before after each commit branch migration script review the a it's don't user's tests
    build deploy staging schema rollback lint format update changelog café user_id src/db.ts --force read-only API v2.1 keep
    small write docs open pull request ask first when unsure log errors retry twice cache pnpm Docker`),
  stops: [",", ";", ":", "."],
};
const CHINESE = {
  gap: "",
  words:
    words(`提交 之前 并且 确认 数据库 迁移 脚本 可以 回滚 不要 直接 推送 主分支 运行 全部 测试 修改 配置 文件 必须 更新 文档 先 再 的 了
    金额 以分 为单位 接口 返回 错误 日志 部署 环境 检查 依赖 版本 pnpm API テスト 実行 する データベース 𠮷野`),
  stops: ["，", "；", "：", "。"],
};
const NARROW = { "，": ",", "；": ";", "：": ":", "。": "." };
const MARKS = [["**"], ["*"], ["`"], ["“", "”"], ['"'], ["~~"], ["**`", "`**"], ["[", "](docs/a.md)"], ["「", "」"]];

function diceOf(seed) {
  const bytes = seededBytes(seed, 1 << 16);
  let used = 0;
  const below = (limit) => bytes.readUInt16BE(2 * (used++ % (1 << 15))) % limit;
  return { below, pick: (items) => items[below(items.length)] };
}

function sentenceOf({ below, pick }, language) {
  return Array.from({ length: 12 + below(10) }, () => ({
    word: pick(language.words),
    stop: below(7) === 0 ? pick(language.stops) : "",
  }));
}

/** The sentence's lines, and the line on which each of its words stands. */
function styled({ below, pick }, tokens, language, marks) {
  const [lines, lineOf] = [[""], []];
  let [closing, left] = ["", 0];
  for (const [index, { word, stop }] of tokens.entries()) {
    if (index > 0 && below(5) === 0 && lines.at(-1).length > 12) lines.push("");
    else if (index > 0) lines.push(lines.pop() + (language.gap || (/^\w/.test(word) ? pick(["", " "]) : "")));
    // Two Latin words need a space in any language.
    const needsSpace = /^\w/.test(word) && /\w$/.test(tokens[index - 1]?.word ?? "") && /\S$/.test(lines.at(-1));
    const [opening = "", end = opening] = left === 0 && below(4) === 0 ? pick(marks) : [];
    if (opening) [closing, left] = [end, 1 + below(3)];
    const isClosed = left > 0 && (--left === 0 || index === tokens.length - 1);
    const own = below(2) ? word.replace("'", "’") : word;
    lines.push(`${lines.pop()}${needsSpace ? " " : ""}${opening}${own}${isClosed ? closing : ""}${stop}`);
    lineOf.push(lines.length - 1);
  }
  return { lines, lineOf };
}

/** A harness, with the request that the client makes of it. */
function plant(dice, language) {
  const [planted, files] = [[], {}];
  const write = (name, role, parts) => {
    const [lines, said] = [[], []];
    for (const part of parts) {
      if (typeof part === "string") {
        lines.push(part);
        continue;
      }
      const { as, marks = MARKS, isSent = true } = part;
      const tokens = sentenceOf(dice, language);
      const own = styled(dice, tokens, language, marks);
      planted.push({ name, tokens, isSent, lines: own.lineOf.map((line) => lines.length + line + 1) });
      lines.push(...own.lines.map(as));
      said.push(own.lines);
    }
    files[name] = [role, `${lines.join(dice.pick(["\n", "\r\n"]))}\n`];
    return { said, from: (line) => lines.slice(line - 1).join("\n") };
  };
  const prefixed = (first, rest = first) => ({ as: (line, index) => (index ? rest : first) + line });
  const [plain, indented] = [prefixed(""), prefixed("  ")];
  const inCode = (as) => ({ as, marks: MARKS.filter(([mark]) => !/["`]/.test(mark)) });

  const body = [prefixed("- ", "  "), prefixed("1. ", "   "), "", prefixed("> "), "", plain];
  const main = write("CLAUDE.md", "instructions", ["<!-- For", "people -->", "# Shop", ...body]);
  const rule = write(".claude/rules/db.md", "rule", ["---", "paths: '**'", "---", "", prefixed("* ", "  ")]);
  write("db/CLAUDE.md", "instructions", ["# Data", "", { ...prefixed("- ", "  "), isSent: false }]);
  const skill = write(".claude/skills/ship/SKILL.md", "skill", [
    ...["---", "name: ship", "description: >", indented, "---", "# Ship"],
    { ...plain, isSent: false },
  ]);
  const agent = write(".claude/agents/critic.md", "agent", ["---", "description: |", indented, "name: critic", "---"]);
  const notes = write(".claude/notes.md", "unloaded", ["# Notes", prefixed("- ", "  ")]);
  const shell = write(".claude/hooks/start.sh", "hook_script", [
    ...["#!/bin/sh", inCode((line) => `echo "${line}"`), "cat <<'EOF'", plain, "EOF"],
    'cat "$CLAUDE_PROJECT_DIR/.claude/notes.md"',
  ]);
  const python = write(".claude/hooks/rules.py", "hook_script", [
    ...["RULES = [", inCode((line) => `    "${line}",`), "]", 'print("\\n".join(RULES))'],
  ]);
  const runs = (command) => [{ hooks: [{ type: "command", command }] }];
  const hooks = {
    SessionStart: runs(".claude/hooks/start.sh"),
    UserPromptSubmit: runs("python3 .claude/hooks/rules.py"),
  };
  files[".claude/settings.json"] = ["settings", JSON.stringify({ hooks })];

  const message = user(
    OPENING,
    loadedFile("CLAUDE.md", main.from(3)),
    loadedFile(".claude/rules/db.md", rule.from(5)),
    reminder(`The following skills are available:\n\n- ship: ${skill.said[0].join(" ")}`),
    reminder(`Available agent types:\n- critic: ${agent.said[0].join(" ")} (Tools: All)`),
    reminder(`SessionStart:startup hook success: ${shell.said.flat().join("\n")}\n${notes.from(1)}`),
    reminder(`UserPromptSubmit hook success: ${python.said.flat().join("\n")}`),
    "Go",
  );
  return { planted, ...indexed(...requests([message]), snapshot(files)) };
}

function asked(dice, tokens, language) {
  const narrowed = dice.below(3) ? tokens : tokens.map((own) => ({ ...own, stop: NARROW[own.stop] ?? own.stop }));
  const marks = dice.below(3) ? MARKS : [[""]];
  const text = styled(dice, narrowed, language, marks).lines.join(dice.pick(["\n", "\n  ", " ", "\r\n"]));
  return dice.below(3) ? text : text.toUpperCase().replaceAll("DOCS/A.MD", "docs/a.md");
}

const letters = (text) =>
  text
    .replaceAll("(docs/a.md)", "")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "");

test.for([
  ["English", ENGLISH],
  ["Chinese", CHINESE],
])("a span in %s is found at its file and line, however it is styled and wrapped", ([name, language]) => {
  const wrong = [];
  for (const seed of SEEDS) {
    const dice = diceOf(`${name} ${seed}`);
    const { planted, why } = plant(dice, language);
    for (const { name: file, tokens, lines, isSent } of planted)
      for (let count = 0; count < SPANS_PER_SENTENCE; count++) {
        const start = dice.below(tokens.length - 5);
        const span = tokens.slice(start, start + 5 + dice.below(8));
        const query = asked(dice, span, language);
        const { hits, notSent } = why(query);
        const found = [...hits.map((hit) => ({ ...hit, ...hit.source, isSent: true })), ...notSent].map((own) =>
          [own.path, own.line, !!own.isSent, letters(own.excerpt.slice(...own.match))].join(" "),
        );
        const right = [`/work/shop/${file}`, lines[start], isSent, letters(span.map(({ word }) => word).join(""))].join(
          " ",
        );
        if (found.join() !== right) wrong.push({ seed, query, right, found });
      }
  }
  expect(wrong).toEqual([]);
});
