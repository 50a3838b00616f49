import { readFileSync } from "node:fs";

const RATES = JSON.parse(readFileSync(new URL("rates.json", import.meta.url), "utf8"));

export function share(cents, basisPoints) {
  return Math.round((cents * basisPoints) / 10_000);
}

export function tax(cents, country) {
  return share(cents, RATES[country] ?? 0);
}

export function format(cents) {
  return (cents / 100).toFixed(2); // lint-ok: this is the one place that writes a decimal point
}
