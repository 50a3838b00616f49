import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { SetUp } from "../../collector/clients/client";
import { front } from "../../collector/clients/fronting";
import { ANTHROPIC, exportedAddress, proxyVariables } from "../../collector/clients/providers";
import { firstClientWith } from "../../collector/harnesses";
import { originAt } from "../../collector/http/routes";
import { addressDigest } from "../../collector/http/upstream";
import { reinsHome } from "../../collector/system/home";
import {
  bodyInlet,
  DEFAULT_ADDRESSES,
  runningServers,
  type ServerAddresses,
  shutBodyInlet,
} from "../../collector/system/running-server";
import { channelName } from "../../core/model/channels";
import { refuseNewer } from "../../db/store/version";
import { SHELLS } from "../output/shells";
import { type JsonOption, print, printJson, tell } from "../output/terminal";

/** The address names its upstream, so a server that is later started with another refuses the requests. */
async function throughProxy({ obstacles }: SetUp, servers: ServerAddresses[]): Promise<SetUp["variables"]> {
  const { env } = process;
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
  return { ANTHROPIC_BASE_URL: addressVia(route), ...proxyVariables([{ proxy: route, upstream }]) };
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
  const settings = firstClientWith("settings");
  const setUp = settings.setUp({ receiver: otlp, bodyFolder: bodyInlet(home), hasProxy: proxy === true });
  const { hooks, obstacles } = setUp;
  const variables = { ...(proxy && (await throughProxy(setUp, servers))), ...setUp.variables };

  for (const channel of ["otel", "hooks"] as const)
    if (obstacles[channel]) tell(`The ${channelName(channel)} channel is off: ${obstacles[channel]}`);
  if (setUp.hasOwnExports) tell("Telemetry stays with your own endpoint. Only reins run can share it.");
  const served = servers[0]?.upstream?.origin;
  if (
    !proxy &&
    served &&
    !(exportedAddress(settings.environment(process.env), ANTHROPIC) ?? ANTHROPIC.url).includes(new URL(served).host)
  )
    tell(`Requests go where they would without Reins. To send them to ${served}, export that as ANTHROPIC_BASE_URL.`);
  if (servers.length === 0) tell("Reins is not running. Start it to record with this set-up.");

  if (json) return printJson({ env: variables, hooks });
  // Variables in this file would beat a project's own.
  const path = join(home, settings.hooksFile.name);
  writeFileSync(path, `${JSON.stringify({ hooks }, null, 2)}\n`, { mode: 0o600 });
  print(Object.entries({ ...variables, REINS_SETTINGS: path }).map(([name, value]) => SHELLS[shell](name, value)));
  tell(settings.hooksFile.advice);
}
