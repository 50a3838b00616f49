import { projectDigest } from "../../collector/actions/health/digest";
import type { Since } from "../../core/analysis/health/digest";
import { digestMarkdown } from "../../core/analysis/health/formats/digest-markdown";
import { openCaughtUp } from "../input/reading";
import { harmless, type JsonOption, print, printJson } from "../output/terminal";

export async function report(project: string, { since, json }: JsonOption & { since: Since }): Promise<void> {
  const digest = projectDigest(await openCaughtUp(), project, since);
  if (json) printJson(digest);
  else print(digestMarkdown(digest).map(harmless));
}
