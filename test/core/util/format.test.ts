import { expect, test } from "vitest";
import { shortCommand } from "../../../core/util/format";

test.each([
  ["/work/shop", 'cd /work/shop && wc "/work/shop/größe.ts" --out=/work/shop/b', 'cd . && wc "größe.ts" --out=b'],
  ["/work/shop", "diff /work/shopping/a /old/work/shop/a", "diff /work/shopping/a /old/work/shop/a"],
  ["C:\\code\\shop", "type C:\\code\\shop\\a.ts", "type a.ts"],
  ["/my work/shop", "/my work/shop/a b.ts", "a b.ts"],
  [null, "cat /work/shop/a", "cat /work/shop/a"],
])("in %s, the timeline shortens %s", (project, command, shown) => {
  expect(shortCommand(project, command)).toBe(shown);
});
