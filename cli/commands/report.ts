import { projectDigest } from "../../collector/actions/health/digest";
import type { Since } from "../../core/analysis/health/digest";
import { digestMarkdown } from "../../core/analysis/health/formats/digest-markdown";
import { openCaughtUp } from "../input/reading";
import { harmless, type JsonOption, print, printJson } from "../output/terminal";

export function report(project: string, { since, json }: JsonOption & { since: Since }): void {
  const digest = projectDigest(openCaughtUp(), project, since);
  if (json) printJson(digest);
  else print(digestMarkdown(digest).map(harmless));
}
