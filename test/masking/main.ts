// npm run masking -- FILE.json [WAY…]   which of these secrets get out
// npm run masking -- FOLDER [--list]    how much of these transcripts is masked

import { readFileSync, statSync } from "node:fs";
import { maskedShare } from "./masked-share";
import { tryForm, WAYS } from "./ways";

const FORMS_AT_ONCE = 2;

async function reportLeaks(forms, ways) {
  const results = [];
  const queue = forms.entries();
  const work = async () => {
    for (const [index, form] of queue) {
      results[index] = await tryForm(form, ways);
      if (index % 10 === 9) console.error(`Tried ${index + 1} of ${forms.length}`);
    }
  };
  await Promise.all(Array.from({ length: FORMS_AT_ONCE }, work));
  const named = (isMeant) => forms.filter((_form, index) => isMeant(results[index])).map(({ form }) => form);
  for (const way of ways) {
    const [leaked, reached] = [named((own) => own[way] === "leaked"), named((own) => own[way] !== "absent")];
    const figures = `${leaked.length} of ${forms.length} leaked, ${reached.length} reached it`;
    console.log(`${way.padEnd(13)} ${figures}${leaked.map((form) => `\n  ${form}`).join("")}`);
  }
  const safe = named((own) => !Object.values(own).includes("leaked"));
  console.log(`${safe.length} of ${forms.length} got out by none of these ways.`);
  process.exitCode = safe.length === forms.length ? 0 : 1;
}

function reportShare(folder, isListed) {
  const { files, characters, masked, values, seconds } = maskedShare(folder);
  if (isListed) for (const [value, where] of values) console.log(`${JSON.stringify(value.slice(0, 80))}\t${where}`);
  const share = ((100 * masked) / characters).toFixed(3);
  console.log(`${share}% is masked: ${masked} of ${characters} characters in ${files} transcripts.`);
  console.log(`That is ${values.size} different values. It took ${seconds.toFixed(1)} s.`);
}

const [given = "", ...rest] = process.argv.slice(2);
const stats = statSync(given, { throwIfNoEntry: false });
if (stats?.isDirectory()) reportShare(given, rest.includes("--list"));
else if (stats && rest.every((way) => way in WAYS)) {
  const forms = JSON.parse(readFileSync(given, "utf8"));
  const lacking = forms.find(({ text, secret }) => !secret || !text.includes(secret));
  if (lacking) throw new Error(`The text of "${lacking.form}" does not hold its secret.`);
  await reportLeaks(forms, rest.length > 0 ? rest : Object.keys(WAYS));
} else {
  console.error(
    `Usage: npm run masking -- FILE.json [${Object.keys(WAYS).join("|")}]…\n       npm run masking -- FOLDER [--list]\nFILE.json is an array of {form, text, secret}. FOLDER holds transcripts.`,
  );
  process.exitCode = 2;
}
