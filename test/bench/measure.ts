import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { seededBytes } from "../support/random";

const WORDS = Array.from({ length: 256 }, (_, index) =>
  seededBytes(index, 4)
    .toString("base64url")
    .slice(0, 2 + (index % 5)),
);

export function prose(seed, length) {
  return Array.from(seededBytes(seed, length), (byte) => WORDS[byte])
    .join(" ")
    .slice(0, length);
}

export function percentile(values, share) {
  return values.toSorted((a, b) => a - b)[Math.floor((values.length - 1) * share)];
}

/** The median milliseconds of each job. They take turns, so that all meet the same load. */
export async function medians(jobs, times) {
  const taken = Object.fromEntries(Object.keys(jobs).map((name) => [name, []]));
  for (let turn = 0; turn < times; turn++)
    for (const [name, job] of Object.entries(jobs)) {
      const start = performance.now();
      await job();
      taken[name].push(performance.now() - start);
    }
  return Object.fromEntries(Object.entries(taken).map(([name, own]) => [name, percentile(own, 0.5)]));
}

/** Prints a figure beside its target, and fails the run if it is above it. */
export function judge(what, value, target) {
  console.log(
    `${value <= target ? "ok  " : "MISS"} ${what}: ${Number(value.toPrecision(3))} (target: at most ${target})`,
  );
  if (!(value <= target)) process.exitCode = 1;
}

export function bytesIn(folder) {
  return readdirSync(folder).reduce((total, name) => total + statSync(join(folder, name)).size, 0);
}
