import { chmodSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, onTestFinished, vi } from "vitest";
import { blame, blameAmong } from "../../../collector/actions/blame";
import { forgetSession } from "../../../db/derive/save-session";
import { logged, storeOf } from "../../support/evidence";
import { posixTest, test } from "../../support/fixtures";
import { repositoryIn } from "../../support/git";
import { say, use } from "../../support/model";
import { START, Transcript } from "../../support/transcript";

const hour = (count) => START + count * 3_600_000;
const lines = (...own) => `${own.join("\n")}\n`;
const OLD = lines("export const currency = 'EUR';", "export const limit = 10;");
const TOTAL = ["export function total(items) {", "  return items.reduce(add, 0);", "}"];
const WITH_TOTAL = OLD + lines(...TOTAL);

let rounds = 0;

class Session extends Transcript {
  constructor(id, cwd, at, prompt = `Prompt of ${id}`, common = {}) {
    super(id, { cwd, ...common }, hour(at));
    this.prompt(prompt);
  }

  call(tool, input, result = "Done.", fields = {}) {
    this.round = `req_${++rounds}`;
    return this.response(rounds, [use(tool, input)]).result(`toolu_${rounds}_0`, result, fields);
  }

  edit(name, old_string, new_string, ...result) {
    return this.call("Edit", { file_path: join(this.common.cwd, name), old_string, new_string }, ...result);
  }

  write(name, content, ...result) {
    return this.call("Write", { file_path: join(this.common.cwd, name), content }, ...result);
  }

  addTotal(name = "cart.ts", ...result) {
    return this.edit(name, OLD, WITH_TOTAL, ...result);
  }

  commit(hash, subject) {
    return this.call("Bash", { command: `git commit -am "${subject}"` }, `[main ${hash.slice(0, 7)}] ${subject}`);
  }
}

function shop(sandbox, name = "cart.ts") {
  for (const variable of ["HOME", "USERPROFILE"]) vi.stubEnv(variable, sandbox.home);
  onTestFinished(() => vi.unstubAllEnvs());
  const repository = repositoryIn(sandbox);
  const first = repository.commit(hour(-100), { [name]: OLD }, "Start the shop");
  return { ...repository, first, session: (id, at, prompt?) => new Session(id, repository.root, at, prompt) };
}

/** Gives the authors of what is asked, as `session certainty`. */
function asking(folder, ...sessions) {
  const store = storeOf(sessions.map((own) => (own.meta ? own : logged(own))));
  const whole = (asked, from = folder) => blame(store, from, asked);
  const who = (...given) => whole(...given).authors.map(({ session, certainty }) => `${session} ${certainty}`);
  return Object.assign(who, { whole, store });
}

describe("a commit", () => {
  test("is reported by the session that made it, after the one that wrote it, and no reader is named", ({
    sandbox,
  }) => {
    const { root, first, commit, session } = shop(sandbox);
    const hash = commit(hour(3), { "cart.ts": WITH_TOTAL }, "Add the total");
    const writer = session("writer", 0, "Add up the cart").addTotal();
    const committer = session("committer", 2, "Commit it").commit(hash, "Add the total");
    const reader = session("reader", 1)
      .call("Read", { file_path: join(root, "cart.ts") }, WITH_TOTAL)
      .call("Bash", { command: "git log" }, `[main ${hash.slice(0, 7)}] Add the total\n ${first}`);
    const stopped = session("stopped", 1.5)
      .addTotal("cart.ts", "<tool_use_error>String to replace not found in file.</tool_use_error>", { isError: true })
      .addTotal("cart.ts", "The user doesn't want to proceed with this tool use.", { isError: true });
    const who = asking(root, writer, committer, reader, stopped);
    expect(who.whole("HEAD").authors).toMatchObject([
      { session: "committer", round: committer.round, prompt: "Commit it", certainty: "reported" },
      { session: "writer", round: writer.round, prompt: "Add up the cart", certainty: "inferred" },
    ]);
    expect(who(hash.slice(0, 7).toUpperCase())).toEqual(who("main"));
    expect(who("cart.ts")).toEqual(["writer reported"]);
    expect(who("cart.ts:4")).toEqual(["writer inferred"]);
    expect(who.whole(first)).toMatchObject({
      authors: [],
      answer: expect.stringContaining("older than the project's"),
    });
    forgetSession(who.store, "writer");
    expect(who("cart.ts")).toEqual([]);
  });

  test("is inferred after a rebase or a squash, and known by a hash that is gone", ({ sandbox }) => {
    const { root, git, commit, setTime, session } = shop(sandbox);
    git("checkout", "-b", "topic");
    const original = commit(hour(0) + 2000, { "lock.json": "generated" }, "wip");
    git("checkout", "main");
    commit(hour(1), { other: "x" });
    git("checkout", "topic");
    setTime(hour(2));
    git("rebase", "main");
    const message = "Shop (#7)\n\n* Regenerate the price list\n\n* tidy up";
    const squash = commit(hour(9), { "cart.ts": WITH_TOTAL, prices: "1" }, message);
    const unrelated = commit(hour(10), { "lock.json": "by hand" }, "wip");
    const again = commit(hour(11), { prices: "2" }, "Regenerate the price list");
    const who = asking(
      root,
      session("rebased", 0).commit(original, "wip"),
      session("listed", 3).commit("abc1234", "Regenerate the price list"),
      session("unlisted", 4).addTotal().commit("def5678", "Add the total"),
      session("elsewhere", 5).commit("0123abc", "tidy up"),
    );
    expect(who(`${squash}^`)).toEqual(["rebased inferred"]);
    expect(who(squash)).toEqual(["unlisted inferred", "listed inferred"]);
    expect(who("def5678")).toEqual(["unlisted reported"]);
    expect([who(unrelated), who(again)]).toEqual([[], []]);
  });

  test("that was made quietly is inferred from its message or its time", ({ sandbox }) => {
    const { root, commit, session } = shop(sandbox);
    const [named, timed] = [0, 1].map((at) => commit(hour(at) + 2000, { file: `${at}` }, `Step ${at}`));
    const command = `wrap git commit -q -m "$(cat <<'EOF'\nStep 0\n\nIt's "done".\nEOF\n)"`;
    const who = asking(
      root,
      session("named", 0).call("Bash", { command }, "ok"),
      session("beside", 0).call("Bash", { command: "git commit -qm Other" }, "ok"),
      session("timed", 1).call("Bash", { command: "git commit -q -F message" }, "ok"),
    );
    expect([who(named), who(timed)]).toEqual([["named inferred"], ["timed inferred"]]);
  });

  test("is not the work of a session whose like lines were dropped, committed before or written later", ({
    sandbox,
  }) => {
    const { root, commit, session } = shop(sandbox);
    const added = commit(hour(1), { "cart.ts": WITH_TOTAL });
    const removed = commit(hour(3), { "cart.ts": OLD });
    const typedAgain = commit(hour(5), { "cart.ts": WITH_TOTAL });
    const dropped = OLD + lines(TOTAL[0], "let sum = 0;", "for (const item of items)", "sum += item;", "return sum;");
    const who = asking(
      root,
      session("first", 0).addTotal(),
      session("remover", 2).edit("cart.ts", WITH_TOTAL, OLD),
      session("dropped", 4).edit("cart.ts", OLD, dropped),
      session("later", 6).write("cart.ts", WITH_TOTAL),
    );
    expect([added, removed, typedAgain].map((hash) => who(hash))).toEqual([
      ["first inferred"],
      ["remover inferred"],
      [],
    ]);
    expect(who("cart.ts:4")).toEqual([]);
  });

  test("counts once in a fork, and has the person's prompt where a subagent wrote it", ({ sandbox }) => {
    const { root, commit, session } = shop(sandbox);
    const hash = commit(hour(1), { "cart.ts": WITH_TOTAL }, "Add the total");
    const parent = session("parent", 0, "Have the cart added up");
    const result = { toolUseResult: { agentId: "a1", status: "completed" } };
    parent.call("Task", { prompt: "Write total()", subagent_type: "coder" }, "Written.", result);
    const agent = new Session("parent", root, 0, "Write total()", { agentId: "a1", isSidechain: true }).addTotal();
    parent.prompt("<task-notification><summary>Done</summary></task-notification>").commit(hash, "Add the total");
    const fork = new Session("fork", root, 2);
    fork.rows.unshift(...parent.rows.map((row) => ({ ...row, sessionId: "fork" })));
    fork.response(++rounds, [say("Hello")]);
    const who = asking(root, parent, fork, logged(agent, "/logs/parent/subagents/agent-a1.jsonl"));
    const prompt = "Have the cart added up";
    expect(who.whole(hash).authors).toMatchObject([{ session: "parent", round: parent.round, prompt }]);
    expect(who.whole("cart.ts:4").authors).toMatchObject([{ round: agent.round, prompt, certainty: "reported" }]);
  });
});

describe("a line", () => {
  test("belongs to whoever wrote it last, wherever it stands now", ({ sandbox }) => {
    const { root, commit, session } = shop(sandbox);
    const count = ["export function count(items) {", "  log(items);", "  return items.length;", "}"];
    const total = [TOTAL[0], "  log(items);", ...TOTAL.slice(1)];
    const both = OLD.replace("10", "25") + lines(...total, ...count);
    commit(hour(4), { "cart.ts": both });
    commit(hour(5), { "cart.ts": both.replaceAll(";", "").replaceAll("  ", "\t") }, "Format");
    const typed = lines("// By hand", "// Not yet committed") + readFileSync(join(root, "cart.ts"));
    writeFileSync(join(root, "cart.ts"), `\ufeff${typed.replaceAll("\n", "\r\n")}`);
    const who = asking(
      root,
      session("total", 0).edit("cart.ts", OLD, OLD + lines(...total)),
      session("count", 1).edit("cart.ts", "add, 0);\n}\n", `add, 0);\n}\n${lines(...count)}`),
      session("limit", 2).edit("cart.ts", "= 10", "= 25"),
      session("whole", 3).write("cart.ts", both),
      session("note", 6).edit("cart.ts", "export const currency", "// Not yet committed\nexport const currency"),
    );
    const names = Array.from(
      { length: 12 },
      (_, index) => who.whole(`cart.ts:${index + 1}`).authors[0]?.session ?? "-",
    );
    expect(names.join(" ")).toBe("- note - limit total total total total count count count count");
    expect(who.whole("cart.ts:2:7").target).toMatchObject({
      line: 2,
      text: "// Not yet committed",
      isUncommitted: true,
    });
  });

  test("may be written by a command, and a person's is not the committer's", ({ sandbox }) => {
    const { root, commit, session } = shop(sandbox);
    const files = { "docs/a b.md": "It's > here\n", notes: "one\nby hand\n", "cart.ts": OLD.replace("EUR", "USD") };
    const hash = commit(hour(1), files, "Write");
    const command =
      "sed -i '' -e s/EUR/USD/ cart.ts; echo one >> notes 2>&1\ncd docs && cat > 'a b.md' <<'END'\nIt's > here\nEND";
    const who = asking(root, session("shell", 0).call("Bash", { command }, "").commit(hash, "Write"));
    const found = ["docs/a b.md:1", "notes:1", "notes:2", "cart.ts:1"].map((asked) => who(asked));
    expect(found).toEqual([["shell reported"], ["shell reported"], [], ["shell inferred"]]);
  });
});

describe("a path", () => {
  test("may be relative, renamed, deleted, in any script, or like an option", ({ sandbox }) => {
    const [old, fresh] = ["src/购物 车.ts", "src/--é.ts"];
    const { root, git, commit, session } = shop(sandbox, old);
    commit(hour(1), { [old]: WITH_TOTAL });
    commit(hour(2), { [old]: null, [fresh]: WITH_TOTAL });
    const who = asking(root, session("writer", 0).addTotal(old), session("namesake", 3).write(old, "Another file"));
    const src = join(root, "src");
    expect(who("--é.ts", src)).toEqual(["writer reported"]);
    expect(who("../src/--é.ts:4", src)).toEqual(["writer inferred"]);
    expect(who(`${join(root, fresh)}:4`, sandbox.home)).toEqual(["writer inferred"]);
    git("mv", fresh, "staged.ts");
    expect([who("staged.ts"), who("staged.ts:4")]).toEqual([["writer reported"], ["writer inferred"]]);
    commit(hour(4), {});
    commit(hour(5), { "staged.ts": null });
    expect([who("staged.ts"), who("staged.ts:4")]).toEqual([["writer reported"], ["writer inferred"]]);
    expect(who.whole("--output=written").problem).toMatch(/^Neither git nor a session knows/);
    expect(existsSync(join(root, "written"))).toBe(false);
  });

  test("is the same in every worktree, and another in another repository", ({ sandbox }) => {
    const { root, git, commit } = shop(sandbox);
    const [tree, other] = [join(sandbox.root, "tree"), repositoryIn(sandbox, join(sandbox.root, "other")).root];
    git("worktree", "add", tree);
    commit(hour(3), { "cart.ts": WITH_TOTAL });
    const who = asking(
      root,
      new Session("removed", join(root, ".claude/worktrees/gone"), 0).write("cart.ts", "Something else"),
      new Session("tree", tree, 1).addTotal(),
      new Session("other", other, 2).addTotal(),
      new Session("below", join(root, "sub"), 2).addTotal(),
    );
    expect(who("cart.ts")).toEqual(["tree reported", "removed reported"]);
    expect(who("HEAD")).toEqual(["tree inferred"]);
    expect(blameAmong(who.store, [other, root], "cart.ts:4").authors).toMatchObject([{ session: "tree" }]);
    expect(blameAmong(who.store, [other], "../shop/cart.ts:1").problem).toMatch(/outside the project/);
  });

  test("in a folder that is gone is known by its lines", ({ sandbox }) => {
    const { root, commit, session } = shop(sandbox);
    commit(hour(2), { "cart.ts": WITH_TOTAL });
    const beside = session("beside", 0).addTotal("../shop-topic/cart.ts");
    const who = asking(root, beside, session("draft", 1).write("../notes/cart.ts", "Something else"));
    expect(["HEAD", "cart.ts", "cart.ts:4"].flatMap((asked) => who(asked))).toEqual(Array(3).fill("beside inferred"));
  });

  test("that is no file or has no such line gets a clear error", ({ sandbox }) => {
    const { whole } = asking(shop(sandbox).root);
    expect(["", ".", "cart.ts:3", "cart.ts:0", "abcdef1"].map((asked) => whole(asked).problem)).toEqual([
      "Name a commit, a file, or a line as PATH:LINE.",
      "That is not a file. Name a file, or a commit.",
      "cart.ts has 2 lines, so there is no line 3.",
      "cart.ts has 2 lines, so there is no line 0.",
      'Neither git nor a session knows a commit or a file "abcdef1".',
    ]);
  });
});

describe("git", () => {
  test("may be missing or shallow, which gives less", ({ sandbox }) => {
    const { root, git, commit } = shop(sandbox);
    commit(hour(1), { "cart.ts": WITH_TOTAL });
    const last = commit(hour(3), { other: "x" }, "Other");
    const clone = join(sandbox.root, "clone");
    git("clone", "--depth=1", pathToFileURL(root).href, clone);
    const who = asking(
      clone,
      new Session("writer", clone, 0).addTotal(),
      new Session("last", clone, 2).commit(last, "Other"),
    );
    const ask = () => [who(last), who("cart.ts"), who("cart.ts:4"), who("cart.ts:1")];
    const expected = [["last reported"], ["writer reported"], ["writer inferred"], []];
    expect(ask()).toEqual(expected);
    vi.stubEnv("PATH", sandbox.home);
    expect(ask()).toEqual(expected);
  });

  posixTest("runs none of a repository's programs, and changes nothing", ({ sandbox }) => {
    const { root, git, commit, session } = shop(sandbox);
    commit(hour(1), { "cart.ts": WITH_TOTAL, ".gitattributes": "* filter=own diff=own" });
    const [program, trace] = [join(sandbox.root, "program"), join(sandbox.root, "ran")];
    writeFileSync(program, `#!/bin/sh\ntouch ${trace}\n`);
    chmodSync(program, 0o755);
    const named =
      "filter.own.clean filter.own.smudge diff.own.textconv diff.own.command diff.external core.fsmonitor core.pager";
    for (const name of named.split(" ")) git("config", name, program);
    git("config", "blame.ignoreRevsFile", "missing");
    git("config", "color.ui", "always");
    writeFileSync(join(root, "cart.ts"), `// Changed\n${WITH_TOTAL}`);
    const index = readFileSync(join(root, ".git/index"));
    const who = asking(root, session("writer", 0).addTotal());
    expect(["HEAD", "cart.ts", "cart.ts:5", "cart.ts:1"].map((asked) => who(asked).length)).toEqual([1, 1, 1, 0]);
    expect(who.whole("cart.ts:5").target.commit).toMatchObject({ subject: "Change" });
    expect(existsSync(trace)).toBe(false);
    expect(readFileSync(join(root, ".git/index"))).toEqual(index);
  });
});
