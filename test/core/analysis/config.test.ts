import { expect, test } from "vitest";
import { DETECTORS } from "../../../core/analysis/alerts";
import { parseConfig } from "../../../core/analysis/config";

const LIMITS = { "same-call": { times: 4 } };
const CLEAN = JSON.stringify({ alerts: LIMITS, exclude: ["~/client", "C:\\Work", "/srv/秘密"] }, null, 2);
const stopping = (source, kinds = DETECTORS) =>
  parseConfig(source, kinds).problems.find(({ stopsRecording }) => stopsRecording);

test.for([
  ["as it is", CLEAN],
  ["with a BOM and CRLF", `\ufeff${CLEAN.replaceAll("\n", "\r\n")}\r\n`],
  ["with a comment and a trailing comma", `// Mine\n${CLEAN.replace("]", ",],")}`],
])("a config is read %s", ([, source]) => {
  expect(parseConfig(source, DETECTORS)).toEqual({
    ...JSON.parse(CLEAN),
    alerts: undefined,
    prices: {},
    limits: LIMITS,
    problems: [],
  });
});

test.for([
  ['{\n"exclude": ["/a"\n"/b"]}', 3, "comma expected"],
  ['{\n"exclude": ["C:\\Work"]}', 2, "write each \\ as \\\\"],
  ['{\n"exclude": ["C:\\temp"]}', 2, "control character"],
  ['{\n"exclude": "/a"}', 2, "must be a list"],
  ['{\n"exclude": null}', 2, "must be a list"],
  ['{"exclude": ["/a",\n7]}', 2, "7 in"],
  ['{"exclude": ["/a",\n"work"]}', 2, "must be a whole path"],
  ['{"exclude": ["/a/*"]}', 1, "has a *"],
  ['{"exclude": ["/a"],\n"exclude": []}', 2, "given twice"],
  ['{"note": 1,\n"excludes": []}', 2, '"excludes" is no setting'],
  ['{"exclude": [],\n"ecxlued": ["/a"]}', 2, '"ecxlued" is no setting'],
  ['{"Exclude": "work"}', 1, "is no setting"],
  ['{"ignore": ["work"]}', 1, "is no setting"],
  ['{"alerts": {\n"exclude": ["/a"]}}', 2, "is no kind of alert"],
  ['{"alerts": {"same-call": {}, "exclude": ["/a"]}', 1, "close brace expected"],
  ['{"alerts": {}}\n{"exclude": ["/a"]}', 2, "end of file expected"],
  ['["/a"]', 1, "must be a JSON object"],
  ['{\n"exclude": ["/caf\ufffd"]}', 2, "not UTF-8"],
  [Buffer.from(CLEAN, "utf16le").toString(), 1, "not UTF-8"],
  ["[".repeat(300), 1, "nested too deeply"],
])("%j stops recording, and its line and cause are named", ([source, line, cause]) => {
  expect(stopping(source)).toMatchObject({ line, message: expect.stringContaining(cause) });
  expect(stopping(source, [])).toMatchObject({ line });
});

test("a file that is cut off anywhere stops recording", () => {
  const starts = Array.from({ length: CLEAN.length - 1 }, (_item, index) => CLEAN.slice(0, index + 1));
  expect(starts.filter((source) => !stopping(source))).toEqual([]);
});

test("one wrong, missing or extra character never loses a folder unnoticed", () => {
  const list = '"exclude": ["/a", "/b"]';
  const alerts = `"alerts": ${JSON.stringify(LIMITS)}`;
  const damaged = [`{${alerts}, ${list}}`, `{${list}, ${alerts}}`].flatMap((source) =>
    [...source].flatMap((_character, at) =>
      ["", ...'{}[]",:/\\x'].flatMap((typed) =>
        [0, 1].map((cut) => source.slice(0, at) + typed + source.slice(at + cut)),
      ),
    ),
  );
  const lost = damaged.filter((source) => !stopping(source, []) && parseConfig(source, []).exclude.length !== 2);
  expect(lost).toEqual([]);
});

test.for([
  ['"alerts": 3', {}],
  ['"alerts": {"same-cal": {}}', {}],
  ['"alerts": {"same-call": {"times": 1}}', {}],
  ['"alerts": {"same-call": {"times": [4]}}', {}],
  ['"alerts": {"same-call": {times: 4}}', {}],
  ['"alerts": {"same-call": {"times": 9, "times": 4}}', LIMITS],
  ['"$schema": "https://example.test/s.json", "alerts": {"same-call": {"times": 4}}', LIMITS],
  ['"//": "folders to exclude"', {}],
])("%s is reported, and the list stays in force", ([setting, limits]) => {
  const source = `{${setting}, "exclude": ["/a"]}`;
  const config = parseConfig(source, DETECTORS);
  expect([config.exclude, config.limits, stopping(source)]).toEqual([["/a"], limits, undefined]);
  expect(config.problems).not.toEqual([]);
  expect(parseConfig(source, []).exclude).toEqual(["/a"]);
});
