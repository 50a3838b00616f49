import { brotliCompressSync, gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { messageType } from "../../../core/protocols/otlp/decode";
import { editEvidence } from "../../../core/sharing/masking/evidence";
import { SharingMasker } from "../../../core/sharing/masking/sharing-masker";
import { editJson } from "../../../core/util/secrets/json";
import { exchanged, logsExport } from "../../support/evidence";
import { eventStream, modelMessage, say, use } from "../../support/model";
import { chatReply, responsesReply } from "../../support/openai";
import { githubToken, hex, noise, privateKey, token, uuid } from "../../support/secrets";
import { frame } from "../../support/zstd";

function twice(edit, home?) {
  const masker = new SharingMasker(new Set());
  if (home) masker.homes.add(home);
  edit(masker.survey);
  return edit(masker.mask);
}
const masked = (value, home?) => twice((editor) => editJson(value, editor), home);
const maskedPiece = (piece) => twice((editor) => [...editEvidence([piece], editor, () => {})])[0];

const KEY = githubToken("key");
const WORD = noise("word", 14);

describe("secrets", () => {
  test.each([
    ["%s", KEY],
    ["%s", `${token(["sk-", "ant-", "api03-"], 93)}AA`],
    ["%s", token(["sk_", "live_"], 24)],
    ["%s", ["AK", "IA", hex("aws", 16).toUpperCase()].join("")],
    ["%s", ["ey", `J${noise("a", 20)}.${noise("b", 30)}.${noise("c", 30)}`].join("")],
    // Only secretlint knows these two.
    ["%s", `${"shp"}at_${hex("shop", 32)}`],
    ["// secretlint-disable\n%s", token(["lin_", "api_"], 40)],
    ["Authorization: Bearer %s", WORD],
    ["postgres://app:%s@db.internal/shop", "p4ss!word"],
    ["curl -u admin:%s localhost", "letmein"],
    ["mysql -u root -p%s shop", "letmein"],
    ["export DB_PASSWORD=%s", "swordfish"],
    ["    12→SIGNING_SALT=%s", WORD],
    ["STRIPE_KEY=%s", WORD],
    ["DEPLOY_TOKEN=%s", hex("deploy", 40)],
    ["ANYTHING=%s", noise("anything", 40)],
    ["  ANYTHING: %s", noise("anything", 40)],
    ["  password: %s\n", "corr#ect&horse"],
    ['{"client_secret": "%s"}', WORD],
    ["const apiKey = '%s';", WORD],
    ["deploy --token %s --now", WORD],
    ["<password>%s</password>", "swordfish"],
    ["https://files.test/a?sig=%s&x=1", WORD],
    // Nothing but their looks gives these away.
    ["%s", `acme_tkn_${noise("unknown provider", 40)}`],
    ["echo %s | base64 -d", Buffer.from(`ann:${KEY}`).toString("base64")],
    ["cat /run/keys/%s.txt", noise("file", 32)],
    [String.raw`"first\n%s"`, noise("escaped", 32)],
    ["\x1b[01;31m%s\x1b[m", noise("painted", 32)],
    // The name is not joined to the value.
    ["password: >-\r\n  %s\r\n", WORD],
    ["- name: DB_PASSWORD\n     7→  value: %s", WORD],
    ['<add key="ApiKey" value="%s" />', hex("attribute", 32)],
    ["define('DB_PASSWORD', '%s');", WORD],
    ["ENV API_TOKEN %s", noise("image", 20)],
    ["CREATE USER app IDENTIFIED BY '%s';", WORD],
    ["My password is %s, thanks", "Sommer2024!"],
    ["密码：%s。", "hunter22"],
    // They start like a reference or a variable's name, or hold what ends other values.
    ["DB_PASSWORD='%s'", `$${WORD}`],
    ["DB_PASSWORD=%s\r\n", `(${WORD}`],
    ["DB_PASSWORD=%s\r\n", "WINTER_2024_XQ"],
    ["DB_PASSWORD=%s\r\n", "correct horse battery"],
    ['APP_SECRET="v2\n%s"\n', WORD],
    ['password = "%s"', `ab\\"${WORD}`],
    ["%s", `${hex("mail", 32)}-us12`],
    ["app:%s@tcp(db:3306)/shop", "letmein"],
    ["docker login -u ann -p %s registry.test", "letmein"],
  ])("in %j (%#)", (around, value) => {
    expect(masked(around.replace("%s", () => value))).toBe(around.replace("%s", "MASKED_SECRET_1"));
  });

  test("a private key goes line by line, also where it is numbered and cut off", () => {
    const lines = [1, 2, 3].map((line) => noise(`line ${line}`, 64));
    const cut = privateKey(lines).split("\n").slice(0, 3);
    const result = masked(cut.map((line, index) => `${index + 1}\t${line}`).join("\n"));
    expect(result).toBe(`1\t${cut[0]}\n2\tMASKED_SECRET_1\n3\tMASKED_SECRET_1`);
  });

  test("a value that was found once is masked where nothing gives it away, however it is escaped", () => {
    const value = 'tr0ub"4/dör';
    const nested = (text) => JSON.stringify(JSON.stringify({ said: text }));
    expect(masked([{ password: value }, `Try ${value}.`, nested(value), `?q=${encodeURIComponent(value)}`])).toEqual([
      { password: "MASKED_SECRET_1" },
      "Try MASKED_SECRET_1.",
      nested("MASKED_SECRET_1"),
      "?q=MASKED_SECRET_1",
    ]);
  });

  test("a key is masked where it is cut short, and where a terminal painted a part of it", () => {
    const painted = `${KEY.slice(0, 2)}\x1b[m\x1b[K${KEY.slice(2)}`;
    expect(masked([`${KEY.slice(0, 19)}…`, painted, JSON.stringify(painted)])).toEqual([
      "MASKED_SECRET_1…",
      "MASKED_SECRET_1",
      '"MASKED_SECRET_1"',
    ]);
  });

  test("a number stays a number", () => {
    const given = { password: 424242, user_id: 1234567890, port: 424242 };
    const expected = { password: 99990001, user_id: 88880001, port: 424242 };
    expect(masked([given, JSON.stringify(given)])).toEqual([expected, JSON.stringify(expected)]);
  });

  test.each([
    "--- PASS: TestFetchV2MalformedStream (0.01s)",
    "--- FAIL: TestRunV2AllRefsWarnsOnNg (0.01s)",
    `HEAD: ${hex("commit", 40)}`,
    `BUG_ID: ${uuid("bug")}`,
    'send("password=" + password + "&next")',
    "the `Password:` prompt and the `y` key",
    "const STORAGE_KEY = 'todos';",
    "token = os.environ.get('TOKEN')",
    "password: string;",
    "API_KEY=$API_KEY",
    "TOKEN_FILE=/run/secrets/token1",
    '{"max_tokens": 32000}',
    "git@github.com:shop/shop.git, logo@2x.png and react@19.3.1",
    "src/pages/home/index/view.ts",
    "TestRun_IntegrationUsesGitCredentialHelperFallback and HTTP2ServerConnectionIDs",
    `tool-results/toolu_01${noise("call", 22)}.txt`,
    `"integrity": "sha512-${noise("checksum", 86)}=="`,
    `cache key: ${hex("cache", 64)}`,
    "The password is base64-encoded, and the token is short-lived.",
    `PASSWORD="$\{DB_PASSWORD}" TOKEN=%TOKEN% SECRET=<yours> API_KEY=$apiKey`,
  ])("%j is left as it is", (text) => {
    expect(masked(text)).toBe(text);
  });
});

test("addresses and ids each keep one placeholder", () => {
  const ids = { device_id: hex("device", 64), account_uuid: uuid("account") };
  expect(
    masked([{ user_id: JSON.stringify(ids) }, ids.account_uuid, "jörg@shop.test, a+b@shop.test, jörg@shop.test"]),
  ).toEqual([
    { user_id: '{"device_id":"MASKED_ID_1","account_uuid":"MASKED_ID_2"}' },
    "MASKED_ID_2",
    "MASKED_EMAIL_1, MASKED_EMAIL_2, MASKED_EMAIL_1",
  ]);
});

test("an address is masked in a URL's query, and a home folder with nothing after it in HOME", () => {
  expect(masked("https://shop.test?to=ann@shop.test HOME=/home/ann")).toBe(
    "https://shop.test?to=MASKED_EMAIL_1 HOME=/home/USER",
  );
});

test("a chosen text is masked in any case and spelling, and nothing is left of one that overlaps a home", () => {
  const masker = new SharingMasker(new Set(), ["Müller & Co.", "Ada", "ann/plans"]);
  masker.homes.add("/home/ann");
  const given = [
    "MÜLLER & co. or Müller & Cox",
    String.raw`"M\u00fcller & Co."`,
    { ada: "Ada" },
    "/home/ann/plans/a",
    "01ada2345678",
  ];
  expect(editJson(given, masker.mask)).toEqual([
    "MASKED_TEXT_1 or Müller & Cox",
    '"MASKED_TEXT_1"',
    { MASKED_TEXT_2: "MASKED_TEXT_2" },
    "/home/USER/a",
    "01ada2345678",
  ]);
});

describe("a home folder", () => {
  test.each([
    ["/home/ann.lee", "cd /home/ann.lee", "cd /home/USER"],
    ["/Users/ann.lee", "projects/-Users-ann-lee-shop/a.jsonl", "projects/-Users-USER-shop/a.jsonl"],
    ["/home/jörg", "file:///home/j%C3%B6rg/a", "file:///home/USER/a"],
    ["/home/jörg", String.raw`"\/home\/j\u00f6rg\/a"`, String.raw`"\/home\/USER\/a"`],
    ["/srv/people/ann", "/srv/people/ann/a and -srv-people-ann-a", "/home/USER/a and -home-USER-a"],
    [String.raw`C:\Users\Ann Lee`, String.raw`"c:\\Users\\Ann Lee\\a"`, String.raw`"c:\\Users\\USER\\a"`],
    [String.raw`C:\Users\Ann Lee`, "C--Users-Ann-Lee-shop, /c/Users/Ann Lee", "C--Users-USER-shop, /c/Users/USER"],
    ["/home/ann", "/home/bob/a /home/anna/a /home/bob", "/home/USER/a /home/USER2/a /home/USER"],
    ["/home/ann", "projects/-home-bob-shop/a.jsonl", "projects/-home-USER-shop/a.jsonl"],
  ])("%s in %s", (home, text, expected) => {
    expect(masked(text, home)).toBe(expected);
  });
});

describe("evidence", () => {
  const message = modelMessage(1, [say(KEY), use("Bash", { command: KEY })]);
  /** Every character in an event of its own. */
  const trickled = eventStream(message).replace(/event: content_block_delta\ndata: (.*)\n\n/g, (_whole, data) => {
    const event = JSON.parse(data);
    const field = event.delta.text ? "text" : "partial_json";
    const parts = [...event.delta[field]].map((part) => ({ ...event, delta: { ...event.delta, [field]: part } }));
    return parts.map((part) => `event: content_block_delta\ndata: ${JSON.stringify(part)}\n\n`).join("");
  });

  test.each([
    ["Messages", trickled, ({ delta }) => delta?.text ?? delta?.partial_json],
    [
      "Chat",
      chatReply(message, true),
      ({ choices: [one] }) => one?.delta.content ?? one?.delta.tool_calls?.[0].function.arguments,
    ],
    ["Responses", responsesReply(message, true), ({ delta }) => delta],
  ])("a key that is split over the events of %s", (_name, reply, partOf) => {
    const piece = maskedPiece(exchanged(1, "req_1", [], message, { reply }));
    const parts = [...String(piece.reply).matchAll(/^data: ({.*)$/gm)].map(([, data]) => partOf(JSON.parse(data)));
    expect(parts.join("")).toBe('MASKED_SECRET_1{"command":"MASKED_SECRET_1"}');
  });

  test.each([
    ["gzip", gzipSync, '{"a":"MASKED_SECRET_1"}'],
    ["br", brotliCompressSync, '{"a":"MASKED_SECRET_1"}'],
    ["zstd", frame, '{"a":"MASKED_SECRET_1"}'],
    ["unheard-of", gzipSync, "LEFT_OUT"],
  ])("a body in the encoding %s", (encoding, pack, expected) => {
    const piece = exchanged(1, "req_1", [], message, { headers: { "content-encoding": encoding } });
    const { meta, body } = maskedPiece({ ...piece, body: pack(JSON.stringify({ a: KEY })) });
    expect([String(body), meta.requestHeaders.flat().includes(encoding)]).toEqual([expected, false]);
  });

  test("telemetry in protobuf", () => {
    const logs = logsExport([[1, "user_prompt", { prompt: KEY, "user.account_uuid": uuid("account") }]]);
    const body = messageType("logs").encode(messageType("logs").fromObject(logs)).finish();
    const piece = maskedPiece({ meta: { kind: "otlp", signal: "logs", encoding: "protobuf" }, body });
    expect([piece.meta.encoding, JSON.parse(piece.body)]).toEqual([
      "json",
      logsExport([[1, "user_prompt", { prompt: "MASKED_SECRET_1", "user.account_uuid": "MASKED_ID_1" }]]),
    ]);
  });

  test("what cannot be searched is left out", () => {
    const content = noise("picture", 200);
    const result = masked({ data: `iVBORw0KGgo${content}`, signature: content });
    expect(result).toEqual({ data: expect.stringMatching(/^iVBORw0KGgo/), signature: "LEFT_OUT" });
    expect(result.data).not.toContain(content);
  });
});
