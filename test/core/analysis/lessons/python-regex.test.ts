import { expect, test } from "vitest";
import { pythonRegex } from "../../../../core/analysis/lessons/python-regex";

const r = String.raw;

// Each pattern, a text that Python 3.11 finds it in, and one that it does not.
test.each([
  [r`(?P<q>['"]).*(?P=q)`, `'a'`, `'a"`],
  [r`(a)?b\1`, "aba", "b"],
  ["(?i)todo", "ToDo", "to do"],
  ["(?i:select) FROM", "SELECT FROM", "select from"],
  ["(?i)[a-c](?-i:d)", "Bd", "BD"],
  ["(?x) a \\ b  # comment\n [ ]c", "a b c", "abc"],
  ["(?s)a.b", "a\nb", "ab"],
  ["a.b", "a\rb", "a\nb"],
  ["(?m)^b$", "a\nb\nc", "a\rb"],
  ["a$", "a\n", "a\nb"],
  [r`\Aa\Z`, "a", "a\n"],
  [r`^\w+$`, "变量é", "a-b"],
  [r`(?a)^\w+$`, "a_1", "变量"],
  [r`\bprint\b`, "打 print", "打print"],
  [r`^\d\s$`, "٣\u3000", "x "],
  [r`^[^\W\d]+$`, "名a", "a1"],
  ["^a*+ab|c", "c", "aaab"],
  ["^(?>a|ab)c", "ac", "abc"],
  [r`\-\_\"\#\ \:`, `-_"# :`, "-_"],
  ["a{,2}b{x}]", "b{x}]", "bx]"],
  [r`[]\w-]\101\x42\U0001F600`, "]AB😀", "[AB😀"],
  ["^(<)?a(?(1)>|!)$", "<a>", "a>"],
  ["a(?#note)+(?<!ba)$", "baa", "ba"],
])("%j matches as in Python", (pattern, found, missed) => {
  expect([found, missed].map((text) => pythonRegex(pattern).test(text))).toEqual([true, false]);
});

test.each([
  ["print(", "a ( is never closed"],
  ["a)", "a ) was never opened"],
  ["[a", "a [ is never closed"],
  ["*.py", "nothing to repeat"],
  ["a**", "multiple repeat"],
  ["(?<!a+)b", "fixed width"],
  [r`\p{L}`, r`bad escape \p`],
  [r`[\w-a]`, "bad character range"],
  ["(?<name>a)", "unknown kind of group"],
  ["a(?i)", "must come first"],
  [r`\1`, "no group 1"],
])("%j is rejected, as by Python", (pattern, cause) => {
  expect(() => pythonRegex(pattern)).toThrow(cause);
});
