import { mkdirSync } from "node:fs";
import { shareUpstreams } from "../../collector/actions/prove/destination";
import { dashboardLink, dashboardToken } from "../../collector/dashboard/access";
import { offerDashboard } from "../../collector/dashboard/start";
import { exitAs, runAgent } from "../../collector/run/agent-process";
import { mayBeUnderNohup } from "../../collector/run/inherited";
import { LastingServer } from "../../collector/run/lasting-server";
import { withoutOuterReins } from "../../collector/run/outer-reins";
import { type Recording, startRecording, startRedirected } from "../../collector/run/recording";
import { reinsHome } from "../../collector/system/home";
import { DEFAULT_ADDRESSES, runningServer } from "../../collector/system/running-server";
import { channelName } from "../../core/model/channels";
import { runPath, sessionPath } from "../../core/model/paths";
import { errorMessage } from "../../core/util/text";
import { whyExcluded } from "../../db/exclusions";
import { explainFault } from "../../db/store/disk";
import { refuseNewer } from "../../db/store/version";
import { parseUpstreams } from "../input/upstreams";
import { tell } from "../output/terminal";

/** With no server running, the run brings a dashboard of its own. */
async function announce(
  home: string,
  token: string,
  { run, obstacles, guardObstacle, notice }: Recording,
): Promise<void> {
  for (const channel of ["wire", "otel", "hooks"] as const)
    if (obstacles[channel]) tell(`The ${channelName(channel)} channel is off: ${obstacles[channel]}`);
  if (notice) tell(notice);
  if (guardObstacle) tell(`The guard is off: ${guardObstacle}`);
  try {
    const dashboard = runningServer(home)?.dashboard ?? (await offerDashboard(home));
    tell(`Recording. Watch at ${dashboardLink(dashboard, token, runPath(run))}`);
  } catch (error) {
    tell(`Recording, but with no dashboard: ${errorMessage(error)}`);
  }
}

function tellSessions(home: string, token: string, sessions: string[]): void {
  const server = runningServer(home);
  for (const session of sessions.toReversed()) {
    const link = dashboardLink((server ?? DEFAULT_ADDRESSES).dashboard, token, sessionPath(session));
    tell(server ? `Replay at ${link}` : `To replay, start reins and open ${link}`);
  }
}

export async function run(
  command: string[],
  { proxy, upstream, guard = false }: { proxy: boolean; upstream?: string[]; guard?: boolean },
  server = new LastingServer(),
  descriptors: number[] = [],
): Promise<void> {
  if (mayBeUnderNohup()) process.on("SIGHUP", () => undefined);
  const chosen = parseUpstreams(upstream);
  // The terminal is the agent's while it runs, so warnings wait.
  const warnings: string[] = [];
  const home = reinsHome();
  let recording: Recording | undefined;
  let token = "";
  try {
    const exclusion = whyExcluded(home, process.cwd());
    if (exclusion) throw new Error(exclusion);
    refuseNewer(home);
    mkdirSync(home, { recursive: true, mode: 0o700 });
    token = dashboardToken(home);
    recording = await startRecording(
      command,
      { home, useProxy: proxy, isGuarded: guard, chosen },
      (warning) => warnings.push(warning),
      server,
    );
    shareUpstreams(chosen);
    await announce(home, token, recording);
  } catch (error) {
    if (!recording) server.release();
    if (chosen.size > 0) recording = await startRedirected(command, home, chosen);
    tell(`Not recording: ${explainFault(home, error)}`);
  }
  const exit = await runAgent(
    recording?.command ?? command,
    recording?.env ?? withoutOuterReins(process.env),
    descriptors,
    recording?.follow,
  );
  if ("code" in exit && exit.error) tell(exit.error);
  try {
    tellSessions(home, token, (await recording?.finish()) ?? []);
  } catch (error) {
    warnings.push(errorMessage(error));
  }
  for (const warning of warnings) tell(warning);
  exitAs(exit);
}
