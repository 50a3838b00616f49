import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { COMMAND_LINE } from "../../core/claude-code/names";
import { maskSettings } from "../../core/credentials";
import type { HarnessFile } from "../../core/evidence";
import type { Environment } from "../home";
import type { Launch, Needs } from "../launch";
import { userBodyFolders } from "../running-server";
import { hasBackgroundJob } from "./background";
import { type ClientCommand, parseClientCommand } from "./command-line";
import { mergeSettings } from "./merge-settings";
import { type Plan, planChannels, RECORDED_SIGNALS } from "./plan";
import { configFolder, settingsLayers } from "./settings";
import { hooksFor, variablesFor } from "./switches";

function flagSettingsOf(client: ClientCommand | undefined): HarnessFile[] {
  const { settings, permissions } = client ?? {};
  const flags = permissions && { path: COMMAND_LINE, text: JSON.stringify({ permissions }, null, 2) };
  return [settings ?? [], flags ?? []]
    .flat()
    .map(({ path, text }) => ({ path, role: "settings", scope: "flag", text: maskSettings(text) }));
}

function needsOf({ env, upstream, obstacles, exports }: Plan): Needs {
  const tees = RECORDED_SIGNALS.flatMap((signal) => {
    const own = exports[signal];
    return own.to === "http" ? [[signal, own.url]] : [];
  });
  return {
    env,
    upstream: obstacles.wire ? undefined : upstream,
    upstreams: {},
    tees: Object.fromEntries(tees),
    bodyFolders: userBodyFolders(env.OTEL_LOG_RAW_API_BODIES),
  };
}

/** With no `client`, the words are a program that may start one through the Agent SDK. */
export function launchBy(plan: Plan, words: string[], client?: ClientCommand): Launch {
  const own = client?.settings;
  return {
    needs: { ...needsOf(plan), flagSettings: flagSettingsOf(client) },
    obstacles: plan.obstacles,
    guardObstacle: plan.obstacles.hooks ?? (plan.limitsHttpHooks ? "Your settings limit HTTP hooks." : undefined),
    start({ proxy, receiver, folder, bodyFolder }) {
      // The variables go in the settings as well as the environment, because the user's settings would beat the latter.
      const addresses = { proxy: plan.obstacles.wire ? undefined : proxy, receiver, bodyFolder, relaysExports: true };
      const variables = variablesFor(plan, addresses);
      const hooks = hooksFor(receiver, plan.limitsHttpHooks ? "command" : "http");
      const path = join(folder, "settings.json");
      writeFileSync(path, JSON.stringify(mergeSettings(own, variables, hooks)), { mode: 0o600 });
      const undone = Object.fromEntries(Object.keys(variables).map((name) => [name, plan.env[name] ?? ""]));
      return {
        command: client ? [...client.launcher, "--settings", path, ...client.args] : words,
        variables: { ...variables, REINS_SETTINGS: path },
        lingers: () =>
          hasBackgroundJob(folder) ? { path, withoutReins: JSON.stringify(mergeSettings(own, undone, {})) } : undefined,
      };
    },
  };
}

export function launchClaudeCode(words: string[], env: Environment, project: string): Launch | undefined {
  const client = parseClientCommand(words);
  if (!client) return undefined;
  const layers = settingsLayers(configFolder(), project, client.settings);
  const loaded = layers.filter(({ source }) => !source || (client.settingSources?.includes(source) ?? true));
  const launch = launchBy(planChannels(env, loaded), words, client);
  const unloadedSettings = layers.filter((layer) => !loaded.includes(layer)).map(({ path }) => path);
  return { ...launch, needs: { ...launch.needs, unloadedSettings } };
}
