// Runs secretlint's rules. Its own runner is asynchronous, and keeps a profile of every run for good.

import { rules } from "@secretlint/secretlint-rule-preset-recommend";
import type { SecretLintRuleContext, SecretLintSourceCode } from "@secretlint/types";
import { once } from "../collections";
import type { Find } from "./vocabulary";

/** A comment in a recorded file must not switch the rules off. The other three take whole lines and addresses. */
const UNUSED = /-(filter-comments|privatekey|basicauth|database-connection-string)$/;
const usedRules = once(() => rules.filter(({ meta }) => !UNUSED.test(meta.id)));

const PIECE = 8000;
const OVERLAP = 1000;

/** The rules that are run ask only for the content. */
function sourceOf(content: string): SecretLintSourceCode {
  const position = { line: 1, column: 0 };
  return {
    content,
    contentType: "text",
    hasBOM: false,
    filePath: "session",
    physicalFilePath: undefined,
    ext: "",
    getFilePath: () => undefined,
    getPhysicalFilePath: () => undefined,
    locationToRange: () => [0, 0],
    rangeToLocation: () => ({ start: position, end: position }),
    positionToIndex: () => 0,
    indexToPosition: () => position,
  };
}

function findsIn(content: string): Find[] {
  const finds: Find[] = [];
  const source = sourceOf(content);
  for (const rule of usedRules()) {
    const context: SecretLintRuleContext = {
      sharedOptions: {},
      createTranslator: () => (id, data) => ({ message: "", messageId: String(id), data }),
      ignore: () => undefined,
      report({ range, message: { data = {} } }) {
        // Some rules report a range that starts at the value's name.
        const near = content.slice(range[0], range[1] + 100);
        const told = Object.values(data).find(
          (one) => typeof one === "string" && one.length > 11 && near.includes(one),
        );
        const [value] = String(told ?? content.slice(...range)).match(/[^\s"'`]{8,}/) ?? [];
        if (value) finds.push({ kind: "secret", value, clue: `${rule.meta.id.split("-").at(-1)} key` });
      },
    };
    void rule.create(context, {}).file?.(source);
  }
  return finds;
}

/** Some rules take quadratic time, so they get a long text in pieces, which overlap by more than the length of a key. */
export function* secretlintFinds(text: string): Generator<Find> {
  for (let start = 0; start === 0 || start + OVERLAP < text.length; start += PIECE - OVERLAP) {
    const piece = text.slice(start, start + PIECE);
    const isCut = ({ value }: Find): boolean => start + PIECE < text.length && piece.endsWith(value);
    yield* findsIn(piece).filter((find) => !isCut(find));
  }
}
