import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Plan, planChannels } from "../../collector/harnesses/claude-code/plan";
import { configFolder, launchLayers } from "../../collector/harnesses/claude-code/settings";
import { hooksFor, REQUEST_HINTS, type Variables, variablesFor } from "../../collector/harnesses/claude-code/switches";
import { originAt } from "../../collector/http/routes";
import { addressDigest } from "../../collector/http/upstream";
import { front } from "../../collector/plugin/fronting";
import { ANTHROPIC, exportedAddress, proxyVariables } from "../../collector/plugin/providers";
import { reinsHome } from "../../collector/system/home";
import {
  bodyInlet,
  DEFAULT_ADDRESSES,
  runningServers,
  type ServerAddresses,
  shutBodyInlet,
} from "../../collector/system/running-server";
import { object } from "../../core/util/json";
import { channelName } from "../../core/views/channels";
import { refuseNewer } from "../../db/store/open";
import { SHELLS } from "../output/shells";
import { type JsonOption, print, printJson, tell } from "../output/terminal";

/** The address names its upstream, so a server that is later started with another refuses the requests. */
async function throughProxy({ env, obstacles }: Plan, servers: ServerAddresses[]): Promise<Variables> {
  const address = exportedAddress(env, ANTHROPIC);
  if (!address)
    throw new Error(
      `--proxy replaces only an address that you have exported, as in ANTHROPIC_BASE_URL=${ANTHROPIC.url}.`,
    );
  const { upstream, obstacle, addressVia } = await front(address, { env, useProxy: true }, obstacles.wire);
  if (!upstream) throw new Error(`The proxy cannot be used: ${obstacle}`);
  const digest = addressDigest(new URL(upstream));
  const server = servers.length > 0 ? servers.find(({ upstream }) => upstream?.digest === digest) : DEFAULT_ADDRESSES;
  if (!server)
    throw new Error(
      `Reins' proxy does not send requests where yours go, to ${new URL(upstream).origin}. Start reins again from this shell, or with --upstream.`,
    );
  const route = originAt(server.proxy, new URL(upstream));
  tell("With --proxy, the agent's requests fail while Reins is not running.");
  return { ANTHROPIC_BASE_URL: addressVia(route), ...proxyVariables([{ proxy: route, upstream }]), ...REQUEST_HINTS };
}

export async function env({
  shell,
  proxy,
  json,
}: JsonOption & { shell: keyof typeof SHELLS; proxy?: boolean }): Promise<void> {
  const home = reinsHome();
  refuseNewer(home);
  mkdirSync(home, { recursive: true, mode: 0o700 });
  const servers = runningServers(home);
  if (servers.length === 0) shutBodyInlet(home);
  const { otlp } = servers[0] ?? DEFAULT_ADDRESSES;
  const layers = launchLayers(configFolder(), process.cwd()).filter(
    // The set-up is for every project, and may be meant to replace an earlier one in the settings.
    ({ scope, values }) => scope !== "project" && !object(values.env).REINS_RECEIVER,
  );
  const plan = planChannels(process.env, layers);
  const bodyFolder = proxy && !plan.mayPassProxy ? undefined : bodyInlet(home);
  const variables = {
    ...(proxy && (await throughProxy(plan, servers))),
    ...variablesFor(plan, { receiver: otlp, bodyFolder, relaysExports: false }),
  };
  const hooks = hooksFor(otlp, "command");

  for (const channel of ["otel", "hooks"] as const)
    if (plan.obstacles[channel]) tell(`The ${channelName(channel)} channel is off: ${plan.obstacles[channel]}`);
  if (plan.exports.logs.to === "http") tell("Telemetry stays with your own endpoint. Only reins run can share it.");
  const served = servers[0]?.upstream?.origin;
  if (!proxy && served && !(exportedAddress(plan.clientEnv, ANTHROPIC) ?? ANTHROPIC.url).includes(new URL(served).host))
    tell(`Requests go where they would without Reins. To send them to ${served}, export that as ANTHROPIC_BASE_URL.`);
  if (servers.length === 0) tell("Reins is not running. Start it to record with this set-up.");

  if (json) return printJson({ env: variables, hooks });
  // Variables in this file would beat a project's own.
  const path = join(home, "claude-settings.json");
  writeFileSync(path, `${JSON.stringify({ hooks }, null, 2)}\n`, { mode: 0o600 });
  print(Object.entries({ ...variables, REINS_SETTINGS: path }).map(([name, value]) => SHELLS[shell](name, value)));
  tell(
    "For hook events too, give the file in REINS_SETTINGS to claude --settings, or as the Agent SDK's settings option.",
  );
}
