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
