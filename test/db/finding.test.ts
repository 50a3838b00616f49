import { expect, test } from "vitest";
import { Query } from "../../core/analysis/why/query";
import { searchEverything } from "../../db/queries/search-everything";
import { loadStartPage } from "../../db/queries/start-page";
import { loadSession } from "../../db/sessions";
import { indexed, snapshot } from "../support/contexts";
import { logged } from "../support/evidence";
import { say, use } from "../support/model";
import { START, Transcript } from "../support/transcript";

let requests = 0;
function talk(id, prompts, common = {}) {
  const session = new Transcript(id, common, START + requests * 60_000);
  for (const prompt of prompts) session.prompt(prompt).response(++requests, [say("Done")]);
  return session;
}

const run = (session, tool, input, output, fields = {}) =>
  session
    .response(++requests, [use(tool, input, `call-${requests}`)])
    .result(`call-${requests}`, output, fields)
    .response(++requests, [say("Done")]);

const lister = (store) => (query) => loadStartPage(store, query, 10).listing.latest.map(({ id }) => id);

test.for([
  [["Implement the following plan:\n\n# Plan: Split the cart\n\n## Context\nIt is slow."], "Split the cart"],
  [["# 修复登录\r\n\r\n## 背景\r\n很慢"], "修复登录"],
  [["Why does this fail:\n# install first\nnpm ci"], "Why does this fail: # install first npm ci"],
  [["Close #12 and #13"], "Close #12 and #13"],
  [["[[ ## task ## ]]\nWrite FizzBuzz"], "Write FizzBuzz"],
  [["continue", "<bash-input>git pull</bash-input>", "Round the total once"], "Round the total once"],
  [["修复登录页面的错误", "then run the tests"], "修复登录页面的错误"],
  [["continue"], "continue"],
])("a session that is asked %j is called %j", ([prompts, title]) => {
  expect(loadSession(indexed(logged(talk("s", prompts))).store, "s").title).toBe(title);
});

test("the list finds each word in any prompt, and shows where", () => {
  const { store } = indexed(
    logged(talk("a", ["Fix the cart", `${"filler ".repeat(200)}Ask ZOË about 数据库迁移 first`])),
    logged(talk("b", ["Fix the login", "It says 100%_done"])),
    logged(run(talk("c", ["Tidy up"]), "Bash", { command: "echo zoë" }, "zoë")),
  );
  const found = lister(store);
  expect(["zoë", "迁移 CART", "zoë login", "0%_d", "1%d", "fix"].map((q) => found({ q }))).toEqual([
    ["a"],
    ["a"],
    [],
    ["b"],
    [],
    ["b", "a"],
  ]);
  const { excerpts, listing, overview } = loadStartPage(store, { q: "cart about" }, 10);
  expect(excerpts.map(({ session, excerpt, match }) => [session, excerpt.slice(...match)])).toEqual([["a", "about"]]);
  expect(listing.totals).toMatchObject({ sessions: 1, rounds: 2 });
  expect(overview.spending).toBeDefined();
});

test("the list is filtered by branch, file and outcome, and sorted over all its pages", () => {
  const write = (session, path) => run(session, "Write", { file_path: path, content: "x" }, "ok");
  const { store } = indexed(
    logged(write(write(talk("a", ["Mend b"], { gitBranch: "cart" }), "/work/shop/src/Cart.ts"), "/work/shop/x.md")),
    logged(write(talk("b", ["add c"], { gitBranch: "main" }), "/work/shop/test/cart.test.ts")),
    logged(
      run(talk("c", ["Zip it"], { gitBranch: "main" }), "Bash", { command: "npm test" }, "Exit code 1\n1 failed", {
        isError: true,
      }),
    ),
  );
  const found = lister(store);
  expect(loadStartPage(store, {}, 1).listing.branches).toEqual(["main", "cart"]);
  expect(found({ branch: "main" })).toEqual(["c", "b"]);
  expect(["cart", "src\\cart.ts", "./test/", "shop"].map((file) => found({ file }))).toEqual([
    ["b", "a"],
    ["a"],
    ["b"],
    [],
  ]);
  expect(found({ notable: "failing" })).toEqual(["c"]);
  expect(found({ notable: "alerts" })).toEqual(["c"]);
  expect(found({ notable: "commits" })).toEqual([]);
  expect(found({ sort: "title" })).toEqual(["b", "a", "c"]);
  expect(found({ sort: "files" })).toEqual(["a", "b", "c"]);
  expect(found({ reverse: "1" })).toEqual(["a", "b", "c"]);
  expect(found({ sort: "nonsense" })).toEqual(["c", "b", "a"]);
  for (const sort of ["rounds", "length", "tokens"]) {
    expect(loadStartPage(store, { sort }, 1).listing.latest).toMatchObject([{ id: "a" }]);
    expect(found({ sort, reverse: "1" }).at(-1)).toBe("a");
  }
});

test("the search puts prompts first, covers instructions, and says what it left out", () => {
  const { store } = indexed(
    logged(talk("session-a", ["Start here", ...Array(5).fill("Now deploy it")])),
    snapshot({ "CLAUDE.md": ["instructions", "# Shop\n\nNever deploy on Fridays."] }),
    logged(run(talk("later", ["Ship it"]), "Bash", { command: "make deploy" }, "ok")),
  );
  const search = (reach) => searchEverything(store, new Query("deploy"), { limit: 5, unfolded: [], ...reach });
  expect(search({})).toMatchObject({
    asked: [{ session: "session-a", hits: { length: 3 }, hasMore: true }],
    instructions: [{ path: "/work/shop/CLAUDE.md", line: 3 }],
    others: [{ session: "later", hits: [{ tool: "Bash" }], hasMore: false }],
    hasMoreSessions: false,
  });
  expect(search({ limit: 1 })).toMatchObject({ asked: { length: 1 }, others: [], hasMoreSessions: true });
  const repeats = loadSession(store, "session-a").turns.slice(1);
  expect(search({ unfolded: ["session-a"] }).asked[0].hits.map(({ step }) => step.turn)).toEqual(
    repeats.map(({ id }) => id),
  );
});

test("of prompts that start alike, the search leads to the one that has the text", () => {
  const start = "word ".repeat(60);
  const { store } = indexed(logged(talk("s", [`${start}apples`, `${start}pears`])));
  const [{ hits }] = searchEverything(store, new Query("pears")).asked;
  expect(hits.map(({ step }) => step)).toEqual([{ turn: loadSession(store, "s").turns[1].id }]);
});
