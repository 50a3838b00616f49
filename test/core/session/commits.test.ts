import { describe, expect, test } from "vitest";
import { logged, sessionOf } from "../../support/evidence";
import { Work } from "../../support/work";

const MADE = "[main 1a2b3c4] Add the cart\n 1 file changed, 2 insertions(+)";
const CART = { hash: "1a2b3c4", branch: "main", subject: "Add the cart" };
const commitsIn = (work) =>
  sessionOf(logged(work)).rounds.flatMap((round) => round.toolCalls.map((call) => call.commits));

describe("the commits that a call made", () => {
  test.each([
    'git add -A && git commit -m "Add the cart"',
    "git -C '/my shop' -c user.name=Me commit -am cart 2>&1 | tail -3",
    "cat > message <<'EOF'\nIt's the cart\nEOF\ngit commit -F message && git log -1",
    "bash -lc 'git commit -m cart' && echo done",
    "git cherry-pick 9f9f9f9",
    "git ci -m cart",
    "cd shop && ./release.sh | tail",
  ])("are known after %j", (command) => {
    expect(commitsIn(new Work().run(command, MADE))).toEqual([[CART]]);
  });

  test.each([
    "git log -1 --format=%B",
    "cat release.log",
    'grep -A2 "git commit" notes.md',
    "cat <<EOF\ngit commit\nEOF",
    "gh run view 7 --log | tail",
    "docker logs builder",
  ])("are not those shown by %j", (command) => {
    expect(commitsIn(new Work().run(command, MADE))).toEqual([undefined]);
  });

  test("are not those in a file that was read, or in a line that only looks like git's", () => {
    const work = new Work()
      .call("Read", { file_path: "/work/shop/log" }, MADE)
      .run("./serve", "[worker 1234567] Ready");
    expect(commitsIn(work)).toEqual([undefined, undefined]);
  });

  test("may be first, detached, in another language, or amid a hook's output, and outlast a failed push", () => {
    const noise = "checked\n".repeat(9000);
    const lines =
      "[a/b (Basis-Commit) 1111111] 购物车\r\n\u001b[1m[detached HEAD 2222222] Fix [x 3333333] too\u001b[0m\n";
    expect(commitsIn(new Work().fail("git commit && git commit && git push", `${noise}${lines}${noise}`))).toEqual([
      [
        { hash: "1111111", branch: "a/b", subject: "购物车" },
        { hash: "2222222", subject: "Fix [x 3333333] too" },
      ],
    ]);
  });

  test.each(["cd a; echo b > c; ", '"\\', '"$(cat <<A\n ', "<<A ", "git -C "])(
    "are looked for to the end of %j repeated",
    (part) => {
      expect(commitsIn(new Work().run(`git commit\n${part.repeat(5000)}`, MADE))).toEqual([[CART]]);
    },
  );

  test("belong to the call that started a commit in the background", () => {
    const work = new Work()
      .run("git commit -m cart", "Command running in background with ID: b61. Output is being written to: /tmp/b61")
      .call(
        "TaskOutput",
        { task_id: "b61" },
        `<status>completed</status>\n<exit_code>0</exit_code>\n<output>\n${MADE}`,
      );
    expect(commitsIn(work)).toEqual([[CART], undefined]);
  });
});
