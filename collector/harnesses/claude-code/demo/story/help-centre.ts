// A third project, in which each session makes one change in many articles and nothing goes wrong.

import { edit, grep, read, round, run, type Script, user } from "../script";

export const HELP_CENTRE = {
  "CLAUDE.md": "# Help centre\n\nArticles for customers, in Markdown. Run `npm run build` to check the links.\n",
  ".claude/settings.json": '{\n  "permissions": { "defaultMode": "acceptEdits", "allow": ["Bash(npm run *)"] }\n}\n',
};

const ARTICLES = ["orders", "payment", "delivery", "returns", "account", "vouchers"].flatMap((topic) =>
  ["overview", "how-to", "problems", "abroad", "business", "questions"].map((page) => `articles/${topic}/${page}.md`),
);

function sweep(prompt: string, articles: number, before: string, after: string): Script {
  const files = ARTICLES.slice(0, articles);
  return {
    files: Object.fromEntries(files.map((file) => [file, `${before}\n`])),
    steps: [
      user(prompt),
      round(grep(before, files.map((file) => `${file}:1:${before}`).join("\n"))),
      ...files.flatMap((file) => [round(read(file)), round(edit(file, before, after))]),
      round(run("npm run build", `Built ${ARTICLES.length} articles. No broken links.`)),
      round(`Changed in all ${articles} articles, and the site builds.`),
    ],
  };
}

export const SWEEPS: [daysAgo: number, Script][] = [
  [12.05, sweep("Support now answers until 8 pm", 16, "Call us from 9 am to 6 pm", "Call us from 9 am to 8 pm")],
  [9.1, sweep("Say “cart” everywhere, not “basket”", 30, "Open your basket", "Open your cart")],
  [8.05, sweep("Point the contact links at the new form", 12, "Write to us at /contact", "Write to us at /help/new")],
  [5.1, sweep("Returns are free for 30 days now", 24, "Send it back within 14 days", "Send it back within 30 days")],
  [
    3.05,
    sweep("Update the free-shipping amount", 9, "Shipping is free from 50 dollars", "Shipping is free from 60 dollars"),
  ],
  [2.1, sweep("Give every article a review date", 33, "reviewed: never", "reviewed: this month")],
];
