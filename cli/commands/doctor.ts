import { existsSync } from "node:fs";
import type { Launch } from "../../collector/clients/launch";
import { dashboardLink, dashboardToken } from "../../collector/dashboard/access";
import { CLIENTS } from "../../collector/harnesses";
import { heldFiles } from "../../collector/recorder/held";
import { reinsHome } from "../../collector/system/home";
import { ownCommand } from "../../collector/system/own-command";
import { runningServer } from "../../collector/system/running-server";
import { logFolders } from "../../collector/transcripts/find";
import { firstOf } from "../../core/util/collections";
import { plural } from "../../core/util/format";
import { type ChannelStatus, channelStatus, typedAs, unreadLine } from "../../core/views/channels";
import { clientDrift } from "../../db/queries/drift";
import { channelActivity, recentProblems } from "../../db/queries/status";
import { unreadRequests } from "../../db/queries/unread";
import { loadConfig } from "../../db/store/config";
import { DiskFullError, isFull } from "../../db/store/disk";
import { openCaughtUp } from "../input/reading";
import { driftLines } from "../output/drift-text";
import { harmless, type JsonOption, paint, print, printJson } from "../output/terminal";

function channelLines({
  name,
  arriving,
  summary,
  advice,
  command,
  obstacle,
}: ChannelStatus & { obstacle?: string }): string[] {
  const head = `${arriving ? paint("green", "✓") : paint("yellow", "✗")} ${paint("bold", name.padEnd(12))}${summary}`;
  const notes = obstacle ? [harmless(obstacle)] : arriving ? [] : [advice, `  ${command}`];
  return [head, ...notes.map((note) => `${" ".repeat(14)}${note}`)];
}

function section(title: string, lines: string[]): string[] {
  return lines.length > 0 ? ["", title, ...lines.map((line) => `  ${harmless(line)}`)] : [];
}

export async function doctor({ json }: JsonOption): Promise<void> {
  const home = reinsHome();
  const store = await openCaughtUp();
  const server = runningServer(home);
  const folders = logFolders().map(({ root }) => root);
  const variables = CLIENTS.flatMap(({ logs }) => logs?.variable ?? []);
  const noLogs = `No agent's folder of logs was found, such as ${folders[0]}. Set one of ${variables.join(", ")}, or use reins import PATH.`;
  const obstacles = [
    ...CLIENTS.flatMap((client) => client.obstacles?.(process.cwd()) ?? []),
    { transcript: folders.some((folder) => existsSync(folder)) ? undefined : noLogs },
  ];
  const reins = ownCommand();
  const channels = channelActivity(store).map((activity) => {
    const status = channelStatus(activity, Date.now());
    const obstacle = firstOf(obstacles, (own: Launch["obstacles"]) => own[activity.channel]);
    return { ...status, command: typedAs(reins, status.command), obstacle };
  });
  const dashboard = server ? dashboardLink(server.dashboard, dashboardToken(home)) : null;
  const held = heldFiles(home).length;
  const faults = [
    loadConfig(store).problem,
    isFull(home) ? new DiskFullError(home).message : undefined,
    held > 0 ? `Held on disk and not yet stored: ${plural(held, "record")}.` : undefined,
  ].filter((fault) => fault !== undefined);
  const problems = recentProblems(store, 5);
  const unread = unreadRequests(store, 5);
  const drift = clientDrift(store);
  if (json) return printJson({ home, dashboard, channels, problems: [...faults, ...problems], unread, drift });
  print([
    `Data        ${home}`,
    `Dashboard   ${dashboard ?? `not running; start it with: ${reins}`}`,
    "",
    ...channels.flatMap(channelLines),
    ...section("To fix:", faults),
    ...driftLines(drift, reins),
    ...section("Could not be read:", problems),
    ...section("Passed on and kept raw (reins context ID --raw):", unread.map(unreadLine)),
  ]);
}
