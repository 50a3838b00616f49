// The everyday work of the past two weeks, which gives the charts and the trend something to show.

import {
  type Call,
  edit,
  failing,
  grep,
  type HookRun,
  read,
  round,
  run,
  type Script,
  type ScriptLine,
  user,
} from "../script";
import { failed, passed } from "./shop";

/** A task that comes down to one line. */
export type Chore = [prompt: string, file: string, before: string, after: string];

export const SHOP_CHORES: Chore[] = [
  ["Raise free shipping to orders over $60", "src/shipping.ts", "const FREE_FROM = 5000;", "const FREE_FROM = 6000;"],
  ["Show the newest reviews first", "src/reviews.ts", "reviews.sort(byDate);", "reviews.sort(byDate).reverse();"],
  ["Search should ignore case", "src/search.ts", 'where("name", "like", query);', 'where("name", "ilike", query);'],
  ["Stop selling what is out of stock", "src/stock.ts", "return stock >= 0;", "return stock > 0;"],
  ["Trim spaces from voucher codes", "src/vouchers.ts", "findVoucher(code);", "findVoucher(code.trim());"],
  ["The last page of orders is missing", "src/orders.ts", "Math.floor(count / size);", "Math.ceil(count / size);"],
  ["Keep a guest's cart for 30 days", "src/cart/store.ts", "const KEEP_DAYS = 7;", "const KEEP_DAYS = 30;"],
  ["Accept postcodes with a space", "src/address.ts", "/^\\w{5,7}$/.test(code);", "/^[\\w ]{5,8}$/.test(code);"],
  ["Leave drafts out of the sitemap", "src/sitemap.ts", "products.map(urlOf);", "products.filter(isLive).map(urlOf);"],
  [
    "Send the receipt only once",
    "src/receipts.ts",
    "await send(receipt);",
    "if (!order.mailedAt) await send(receipt);",
  ],
  ["Limit sign-in attempts to five", "src/sign-in.ts", "const ATTEMPTS = Infinity;", "const ATTEMPTS = 5;"],
  ["Round ratings to half stars", "src/ratings.ts", "Math.round(mean);", "Math.round(mean * 2) / 2;"],
];

export const LEDGER_CHORES: Chore[] = [
  ["Start the fiscal year in April", "ledger/periods.py", "FIRST_MONTH = 1", "FIRST_MONTH = 4"],
  ["Bank files come with a BOM now", "ledger/statements.py", 'encoding="utf-8"', 'encoding="utf-8-sig"'],
  ["Pad invoice numbers to six digits", "ledger/invoices.py", 'f"INV-{number}"', 'f"INV-{number:06}"'],
  ["Book in UTC, not local time", "ledger/clock.py", "datetime.now()", "datetime.now(UTC)"],
  ["Remind customers after 14 days", "ledger/reminders.py", "GRACE_DAYS = 30", "GRACE_DAYS = 14"],
  ["Sort the trial balance by account", "ledger/balance.py", "list(accounts)", "sorted(accounts)"],
  ["An empty month crashes the average", "ledger/averages.py", "total / len(days)", "total / max(len(days), 1)"],
  ["Retry the exchange-rate download", "ledger/rates.py", "fetch(RATES_URL)", "fetch(RATES_URL, retries=3)"],
];

const NO_DATABASE = failing("npm test", failed("src/db.test.ts", "Error: connect ECONNREFUSED 127.0.0.1:5432"));

/** Until CLAUDE.md says how to start the database, the agent finds out anew in each session. */
export const STUMBLING: ScriptLine[] = [
  round(NO_DATABASE),
  round("The database refused the connection. It may still be starting.", NO_DATABASE),
  round(NO_DATABASE),
  round("I'll try once more.", NO_DATABASE),
  round("It is not coming up by itself.", read("package.json")),
  round(run("npm run db:start", "Container shop-db-1  Started")),
];

export const PREPARED: ScriptLine[] = [round(run("npm run db:start", "Container shop-db-1  Started"))];

/** CLAUDE.md asks for a script by a name that it does not have. */
export const TYPES_BY_TRIAL: ScriptLine[] = [
  round(
    failing(
      "npm run typecheck",
      'npm error Missing script: "typecheck"\nnpm error\nnpm error To see a list of scripts, run:\nnpm error   npm run',
    ),
  ),
  round("There is no such script. I'll see what it is called.", read("package.json")),
  round(run("npm run types", "> tsc")),
];

export const AUDIT: ScriptLine[] = [round(run("python3 -m ledger.audit", "The books balance."))];

export const AUDIT_BY_TRIAL: ScriptLine[] = [
  round(failing("python -m ledger.audit", "/bin/bash: line 1: python: command not found", 127)),
  ...AUDIT,
];

/** No instruction mentions the changelog, so people ask for it, each in their own words. By the index of the chore. */
export const CHANGELOG_REQUESTS: Record<number, string> = {
  1: "Please add that to the changelog",
  4: "add it to the changelog too",
  6: "You forgot the changelog",
  9: "Update the changelog as well",
  11: "And add it to the changelog, please",
};

export const SHOP_TESTS = run("npm test", passed(128));
export const LEDGER_TESTS = run("pytest", "572 passed");

interface Circumstances {
  beforeTests?: ScriptLine[];
  tests: Call;
  afterTests?: ScriptLine[];
  hook?: HookRun;
  /** What a person asks for once the agent is done. */
  changelogRequest?: string;
}

function changelogEntry(request: string, entry: string): ScriptLine[] {
  return [
    user(request),
    round(read("CHANGELOG.md")),
    round(edit("CHANGELOG.md", "## Unreleased\n", `## Unreleased\n- ${entry}\n`)),
    round("It is in the changelog now."),
  ];
}

export function chore([prompt, file, before, after]: Chore, circumstances: Circumstances): Script {
  const { beforeTests = [], tests, afterTests = [], hook, changelogRequest } = circumstances;
  const [telling = before] = before.match(/\w{5,}/) ?? [];
  return {
    files: { [file]: `${before}\n` },
    steps: [
      user(prompt),
      round(grep(telling, `${file}:1:${before}`)),
      round(read(file)),
      round({ ...edit(file, before, after), after: hook }),
      ...beforeTests,
      round(tests),
      ...afterTests,
      round(`Done, in \`${file}\`. The tests pass.`),
      ...(changelogRequest ? changelogEntry(changelogRequest, prompt) : []),
    ],
  };
}
