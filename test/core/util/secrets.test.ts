import { expect, test } from "vitest";
import { guardText } from "../../../core/analysis/alerts/guard";
import { maskAdditions } from "../../../core/util/secrets/files";
import { maskReport, maskText } from "../../../core/util/secrets/masker";
import { maskSettings } from "../../../core/util/secrets/settings";
import { FORMS } from "../../masking/forms";
import { shows } from "../../masking/plant";
import { shuffled } from "../../support/random";
import { hex, uuid } from "../../support/secrets";

const leaking = (forms, mask) => forms.filter((form) => shows(mask(form.text), form)).map(({ form }) => form);

test("a secret is masked in every form, also as a string in JSON", () => {
  expect(leaking(FORMS, maskText)).toEqual([]);
  expect(leaking(FORMS, (text) => maskText(JSON.stringify({ said: text })))).toEqual([]);
});

test("lines stay where they are, and settings stay JSON", () => {
  for (const { text } of shuffled(FORMS, "lines").slice(0, 400)) {
    expect(maskText(text).split("\n")).toHaveLength(text.split("\n").length);
    expect(JSON.parse(maskSettings(JSON.stringify({ allow: [text, "ls"] }))).allow[1]).toBe("ls");
  }
});

test.each([
  "Fix token usage ([#1021](https://git.shop.test/shop/pull/1021))",
  'addFallback(cmd, "source-token", &auth.Token, "SHOP_TOKEN")',
  "filter.type = BANDPASS;\nfilter.frequency.value = freq;",
  'connect(f"Server={host};Uid={user};Pwd={settings.password};")',
  "jwt.sign({ id }, process.env.JWT_SECRET, { expiresIn: '12 hours' })",
  "It links the session's transcript to the commit.",
  't.Errorf("wrong creds: user=%q pass=%q", user, pass)',
  `GIT_COMMIT=${hex("commit", 40)} BUILD_ID=${uuid("build")}`,
  `GET https://api.shop.test/v1/orders/${uuid("order")}`,
  "at com.shop.Cart$1.run(Cart.java:12) with Base64Url, X509Certificate and actions/checkout@v4",
  "The password field is required. Reset the password, then log in as admin and check the cart.",
  "[fix/rotate-keys 4e1a9c07b] Rotate them weekly",
  "77b0c1d2e Cache the signing keys\n4e1a9c07b Drop the old cart",
  "  fix/rotate-keys    4e1a9c07b [origin/fix/rotate-keys] Rotate them",
  "Build\tpass\t2m14s\thttps://ci.shop.test/1",
  "We should pass `retries: 3` to the client, and then the tests pass → merge.",
  "It is a single-pass mark-and-sweep",
  "01-Q&A/notes/cart.md:12:  load the privateKey\n01-Q&A/notes/cart.md:40:  then sign",
  "Look in 01-Plans-Q&A first.",
  "function sign(\n  secretKey: Uint8Array\n)",
  "api_secret: `Vec<u8>`",
  "1. **Copy the Float32Array** before use",
  "The token is passed to Web3Auth's client.",
  "expect(order.accessToken.length).toBe(48);",
  "It reads secrets.SHOP2CART_CLIENT_ID there.",
  "const key = config.get<string>('MAIL_API_KEY');\nconst from = config.get<string>('MAIL_FROM');",
  '"express-jwt": "^8.4.1",',
  "license: BSL-1.1",
  "image: postgres:15-alpine",
  "- [ ] Show the recovery phrase\n- [ ] **CART-07**: Hide it again",
  "run(url, user, password, `DROP TABLE IF EXISTS carts`)",
  "if (token === '--keep-going') continue;",
  "docker run -e DB_PASSWORD= \\\n  shop/cart-server:latest",
  `Social login: userId=${uuid("user")}`,
  `Her pubkey: ${hex("public", 66)}`,
  `ORDER_ID_2 = '${uuid("order")}'\nTHREAD: PRRT_kwDOAb3Xy84k2mqz`,
  '{"label":"Your password","fontFamily":"Fira Code"}',
  "11-\n12-**Shipping** is free\n13-**Returns cost** extra",
  "Pass `onSave={saveCart}` to it, and pass `dryRun: true` for a trial.",
  "- `npm test` — 12 pass\n- `npm run check` — pass",
  "All 80 tests pass, and lint is clean. Committed as `4e1a9c0`.",
  "2. **Task 2: Rotate the signing key every week** - `4e1a9c07b` (feat)",
  "/work/trees/renew-session  4e1a9c07 [fix/renew]",
  `- uses: shop/login@${hex("action", 40)} # v2`,
  '{"cmd":"cd shop && pwd -P","timeout_ms":20000}',
  '{"cmd":"pwd","timeout_ms":20000}',
  '{"pass":false,"score":0.5,"reason":"Too slow"}',
  '{"id":"retry-pass","suite":"checkout"}',
  `{"file":"lib/shop-auth","type":"user","uuid":"${uuid("row")}"}`,
  "…4096 tokens truncated…rt/src/v2-3.ts4",
  "sessionId: 'test-session-42'",
  '{"author":{"login":"Marlow77"}}',
  '"cookie": ["cookie@2.0.3", ""]',
  "- **`SHOP_PASSWORD`** -- password\n- **`SHOP_DB`** -- name (default: `shop`)",
  "Showing the recovery phrase again: depends on the wallet.",
  "One cart per user, identified by `ownerName`",
  '<th className="px-2 text-slate-600">Pass Rate</th>',
  'content="Reset password" fill=#1A2B3C',
  "ls 014-mail-otp-and-new-signup 2>/dev/null",
  "function login(secret: Web3WalletSignerKit) {",
  "let private_key = Guarded::new(bytes);",
  "{ name: 'access_token',\n  value: accessToken,\n}",
  '{"id":"IC_kwDOAb3Xy88AAAABHq7Zk2"} dist/cart-price-loader-Q7XK2MZD-4HBW9TRC.js',
  "return ed25519SignerKeyToPeerName(signer);",
])("%j is left as it is", (text) => {
  expect(maskText(text)).toBe(text);
});

test.each(["password ", "xoxb-", "npm_", "://a:", "curl -u ", "secrets:\n", "password,a\n", "A1a!", '"', "%3D"])(
  "%j over and over takes linear time",
  (unit) => {
    const time = (length) => {
      const start = process.cpuUsage();
      maskText(unit.repeat(length / unit.length));
      return process.cpuUsage(start).user;
    };
    expect(time(80_000)).toBeLessThan(24 * time(10_000) + 50_000);
  },
);

test("the fields after a secret in JSON stay", () => {
  const fields = '"version":"3.0.1","gitBranch":"feat/step-12-new-cart"}';
  expect(maskText(`{"token":"greymouse42",${fields}`)).toBe(`{"token":"[masked]",${fields}`);
});

test("a doubtful value is masked only where it stands, until something says that it is a secret", () => {
  const [doubtful, elsewhere] = ["03-login-page\n04-cart-totals\n", "git checkout -b 04-cart-totals\n"];
  expect(maskText(doubtful + elsewhere)).toBe(`03-login-page\n[masked]\n${elsewhere}`);
  expect(maskText(`${doubtful + elsewhere}API_TOKEN=04-cart-totals`)).not.toContain("cart");
  expect(maskText(`API_TOKEN=04-cart-totals\n${doubtful + elsewhere}`)).not.toContain("cart");
});

test.each([
  ["Here is the api key\n§ use it for staging", "7be41c09a2f3"],
  ["staging token   § expires next week", "e3a91f07cb62"],
  ["[password §] was rejected", "4be7a1c93d"],
  ["grep token\nkeys/token.txt:1:§", hex("grep", 32)],
  ["you need to pass § to the prompt", "Quartz!River88"],
  ["the admin password is §", "Sha256Key"],
  ["it was § last time", "R&D-Lab2031x"],
  ['PASSWORD="§"', "--open-sesame"],
  ["password: §", "15-alpine"],
  ['key = "§"', "Falcon12.75"],
  ["key=§\n./connect.sh §", "amber-falcon-2031-77"],
  ["staging pass: § works now", "marmaladesky"],
  ["my pass for staging is §", "bluefalcon77"],
  ["the router pass was §", "bluefalcon77"],
  ["for the vpn, pass `§`", "Quartz!River88"],
  ["12-**§** it is", "Quartz!River88"],
  ['{"field":"db_password","to":"§"}', "amber-falcon-2031"],
  ['{"secret":true,"value":"§"}', "bluefalcon77"],
  ["I made 2 tokens for you: §", "uaj6g8v6rh6uru3fqwcujmc9mg"],
  ["create user ann identified by `§`", "marmaladesky"],
  ["password: §", "summer@1.2.3"],
  ["password: §", "#1A2B3C"],
  ["Server=db;Password=§;", "Web3WalletSignerKit"],
  ['{"sessionId":"§"}', uuid("cookie")],
  ["$ openssl rand -hex 32\n§", hex("made", 64)],
])("%j is masked, though %j resembles something harmless", (form, secret) => {
  expect(maskText(form.replaceAll("§", secret))).toBe(form.replaceAll("§", "[masked]"));
});

test("a report keeps the ids that lead to its evidence", () => {
  const seenIn = { session: uuid("session"), round: "Zk3mQ9vX2pLw7RtY5nBc8HdJ", key: hex("fact", 32) };
  expect(maskReport({ seenIn, evidence: "mysql -pgreymouse42" })).toEqual({ seenIn, evidence: "mysql -p[masked]" });
});

test("a file keeps the secrets that its owner put there, and gains none", () => {
  const before = "DB_PASSWORD=greymouse42\n";
  expect(maskAdditions(before, `${before}PGPASSWORD=bluefalcon77\n`)).toBe(`${before}PGPASSWORD=[masked]\n`);
});

test("the guard repeats no secret, nor the start of one", () => {
  const message = "`mysql -pgreymouse42 -e 'call setup(bluefal…` failed 5 times.";
  expect(guardText({ message })).toContain("`mysql -p[masked] -e 'call …` failed 5 times.");
});
