import { expect, test } from "vitest";
import { memoryFolder } from "../../../core/harnesses/claude-code/lessons/places";
import { pathInRepository, remoteName } from "../../../core/model/projects";

test.each([
  ["https://user:p@ss@example.com:8443/Acme/Shop.git/", "example.com/acme/shop"],
  ["git@example.com:acme/shop.git", "example.com/acme/shop"],
  ["ssh://git@example.com:22/acme/shop", "example.com/acme/shop"],
  ["https://example.com/acme/shop?token=1", "example.com/acme/shop"],
  ["https://example.com/..git", undefined],
  ["file:///srv/shop.git", undefined],
  ["/srv/shop.git", undefined],
  ["C:\\repos\\shop", undefined],
])("the remote %s is %s", (url, name) => expect(remoteName(url)).toBe(name));

test.each([
  [{ root: "/a/shop" }, "/a/shop", "."],
  [{ root: "/a/shop" }, "/a/shopping/x.ts", undefined],
  [{ root: "/a/shop" }, "/a/shop/.claude/worktrees/agent-1/src/x.ts", "src/x.ts"],
  [{ root: "/a/shop", worktrees: ["/b/fix"] }, "/b/fix/src/x.ts", "src/x.ts"],
  [{ root: "C:\\Code\\shop" }, "c:\\code\\shop\\src\\X.ts", "src/X.ts"],
])("in %o, %s is %s", (session, path, expected) => expect(pathInRepository(session, path)).toBe(expected));

test("long paths that start alike have different memory folders", () => {
  const [one, other] = ["a", "b"].map((end) => memoryFolder(`/${"x".repeat(220)}${end}`));
  expect(one).toMatch(/^projects\/-x{199}-\w+\/memory$/);
  expect(one).not.toBe(other);
});
