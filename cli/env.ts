import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { planChannels } from "../collector/claude-code/plan";
import { configFolder, settingsLayers } from "../collector/claude-code/settings";
import { hooksFor, variablesFor } from "../collector/claude-code/switches";
import { reinsHome } from "../collector/home";
import { displayUrl, parseHttpUrl } from "../collector/http/upstream";
import { DEFAULT_ADDRESSES, runningServer, sharedBodyFolder } from "../collector/running-server";
import { refuseNewer } from "../db/open";
import { SHELLS } from "./shells";
import { type JsonOption, print, printJson, tell } from "./terminal";

export function env({ shell, json }: JsonOption & { shell: keyof typeof SHELLS }): void {
  const home = reinsHome();
  refuseNewer(home);
  const server = runningServer(home);
  const { proxy, otlp } = server ?? DEFAULT_ADDRESSES;
  const plan = planChannels(process.env, settingsLayers(configFolder(), process.cwd()));
  const bodyFolder = sharedBodyFolder(home);
  const variables = variablesFor(
    { ...plan, upstream: server?.upstream ?? plan.upstream },
    { proxy: plan.obstacles.wire ? undefined : proxy, receiver: otlp, bodyFolder, relaysExports: false },
  );
  const settings = { env: variables, hooks: hooksFor(otlp, "command") };

  for (const [channel, obstacle] of Object.entries(plan.obstacles))
    if (obstacle) tell(`The ${channel} channel is off: ${obstacle}`);
  if (plan.exports.logs.to === "http") tell("Telemetry stays with your own endpoint. Only reins run can share it.");
  const gateway = displayUrl(parseHttpUrl(plan.upstream, "ANTHROPIC_BASE_URL"));
  if (!server) tell("Start reins before the agent: with this set-up, its requests fail while Reins is not running.");
  else if (![server.upstream, proxy].includes(gateway))
    tell(`The proxy sends requests to ${server.upstream}, where yours would go to ${gateway}. See --upstream.`);

  if (json) return printJson(settings);
  const path = join(home, "claude-settings.json");
  mkdirSync(bodyFolder, { recursive: true, mode: 0o700 });
  writeFileSync(path, `${JSON.stringify(settings, null, 2)}\n`, { mode: 0o600 });
  print(Object.entries({ ...variables, REINS_SETTINGS: path }).map(([name, value]) => SHELLS[shell](name, value)));
  tell(
    "For hook events too, give the file in REINS_SETTINGS to claude --settings, or as the Agent SDK's settings option.",
  );
}
