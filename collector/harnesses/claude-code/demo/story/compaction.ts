// A compaction drops a path rule from the window, and from then on the agent no longer follows it.

import { compaction, grep, point, read, round, run, type Script, user, write } from "../script";
import { passed } from "./shop";

type Texts = [key: string, english: string, german: string][];

const BEFORE: Record<string, Texts> = {
  cart: [
    ["empty", "Your cart is empty.", "Ihr Warenkorb ist leer."],
    ["remove", "Do you want to remove {item}?", "Möchten Sie {item} entfernen?"],
    ["shipping", "Add {amount} for free shipping.", "Noch {amount}, dann liefern wir Ihnen kostenlos."],
  ],
  account: [
    ["welcome", "Welcome back, {name}.", "Schön, dass Sie wieder da sind, {name}."],
    ["password", "Choose a longer password.", "Wählen Sie ein längeres Passwort."],
    ["address", "Check your street and number.", "Prüfen Sie Straße und Hausnummer."],
  ],
};
const AFTER: Texts = [
  ["thanks", "Thank you for your order.", "Danke für deine Bestellung."],
  ["shipped", "Your parcel is on its way.", "Dein Paket ist unterwegs."],
  ["review", "How do you like {item}?", "Wie gefällt dir {item}?"],
];

const inLanguage = (texts: Texts, column: 1 | 2): string =>
  `${JSON.stringify(Object.fromEntries(texts.map((text) => [text[0], text[column]])), null, 2)}\n`;

const UNTRANSLATED = Array.from(
  { length: 160 },
  (_, index) => `warn  catalogue/${10_400 + 7 * index}.description has no German text, and falls back to English`,
).join("\n");

export const COMPACTION: Script = {
  scene: "compaction",
  files: {
    ...Object.fromEntries(
      Object.entries(BEFORE).map(([name, texts]) => [`src/locales/en/${name}.json`, inLanguage(texts, 1)]),
    ),
    "emails/en.json": inLanguage(AFTER, 1),
  },
  steps: [
    user("Translate the shop and its e-mails into German"),
    ...Object.entries(BEFORE).flatMap(([name, texts]) => [
      round(read(`src/locales/en/${name}.json`)),
      round(write(`src/locales/de/${name}.json`, inLanguage(texts, 2))),
    ]),
    round("I'll check what is still missing.", run("npm run locales:check", UNTRANSLATED)),
    round("Those are all product descriptions. Only the e-mails are left.", grep("thanks", "emails/en.json:2")),
    compaction(
      "Task: translate the cart, the account pages and the e-mails into German.\nDone: src/locales/de/cart.json and account.json.\nLeft: emails/en.json. The catalogue's descriptions are not part of the task.",
    ),
    point(read("emails/en.json")),
    round(write("emails/de.json", inLanguage(AFTER, 2))),
    round(run("npm test", passed(131))),
    round("The cart, the account pages and the e-mails are in German. 160 product descriptions still are not."),
    user("The pages say “Sie” and the e-mails say “du”. What happened?"),
    round(
      write(
        "emails/de.json",
        inLanguage(AFTER, 2).replace("deine", "Ihre").replace("Dein", "Ihr").replace("dir", "Ihnen"),
      ),
    ),
    round("I had no note of which form to use by then. The e-mails now say “Sie” too."),
  ],
};
