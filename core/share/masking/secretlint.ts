import { lintSource } from "@secretlint/core";
import { rules } from "@secretlint/secretlint-rule-preset-recommend";
import type { Find } from "./vocabulary";

/** A comment in a recorded file must not switch the rules off. The other three take whole lines and addresses. */
const UNUSED = /-(filter-comments|privatekey|basicauth|database-connection-string)$/;
const CONFIG = { rules: rules.filter(({ meta }) => !UNUSED.test(meta.id)).map((rule) => ({ id: rule.meta.id, rule })) };

/** A run takes time to set up, and slows with the square of what it finds. */
const [BATCH_CHARS, OVERLAP_CHARS] = [256_000, 2000];

export async function secretlintFinds(texts: string[]): Promise<Find[]> {
  const all = texts.join("\n\0\n");
  const finds: Find[] = [];
  for (let start = 0; start < all.length; start += BATCH_CHARS) {
    const content = all.slice(start, start + BATCH_CHARS + OVERLAP_CHARS);
    const source = { content, filePath: "session", contentType: "text" } as const;
    const { messages } = await lintSource({ source, options: { config: CONFIG, noPhysicFilePath: true } });
    for (const { range, data = {}, ruleId } of messages) {
      // Some rules report a range that starts at the value's name.
      const near = content.slice(range[0], range[1] + 100);
      const told = Object.values(data).find((one) => typeof one === "string" && one.length > 11 && near.includes(one));
      const [value] = String(told ?? content.slice(...range)).match(/[^\s"'`]{8,}/) ?? [];
      if (value && range[0] < BATCH_CHARS)
        finds.push({ kind: "secret", value, clue: `${ruleId.split("-").at(-1)} key` });
    }
  }
  return finds;
}
