import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { COMMAND_LINE } from "../../../../core/harnesses/claude-code/common/names";
import type { HarnessFile, OtlpSignal } from "../../../../core/model/evidence";
import { uniqueBy } from "../../../../core/util/collections";
import { maskSettings } from "../../../../core/util/secrets/settings";
import { front, onlyChoice } from "../../../clients/fronting";
import type { Invocation, Launch, SdkLaunch, Wire } from "../../../clients/launch";
import { bypassVariables, hostToExempt } from "../../../clients/network-proxy";
import { ANTHROPIC, exportedAddress } from "../../../clients/providers";
import { type OwnExport, type OwnExports, RECORDED_SIGNALS, reachable } from "../../../clients/telemetry";
import { isHttpUrl } from "../../../http/upstream";
import { THIS_DISK } from "../../../system/disk";
import { pluginFiles } from "../files/plugin-files";
import { loadedPlugins, pluginAt } from "../files/plugins";
import { configFolder, launchLayers, SERVER_MANAGED, userBodyFolders } from "../settings";
import { type Plan, planChannels } from "../settings/plan";
import { hooksFor, REQUEST_HINTS, type Variables, variablesFor } from "../settings/switches";
import { isDaemonRunning } from "./background";
import { type ClientCommand, parseClientCommand } from "./command-line";
import { mergeSettings } from "./merge-settings";

/**
 * Behind any other address the client gives up some caching and its organisation's policy, and older versions also
 * tool search. With the first switch it shows its key to Anthropic, so that is safe only beside an address that wins.
 */
const asIfAtAnthropic = ({ clientEnv }: Plan): Variables => ({
  _CLAUDE_CODE_ASSUME_FIRST_PARTY_BASE_URL: "1",
  ENABLE_TOOL_SEARCH: clientEnv.ENABLE_TOOL_SEARCH ?? "true",
});

const BEHIND_A_PROXY =
  "Your organisation manages settings on Anthropic's servers, and behind a proxy the client would not fetch them.";

const isAnthropic = (address = ""): boolean => isHttpUrl(address) && new URL(address).origin === ANTHROPIC.url;

function flagSettingsOf(client: ClientCommand | undefined): HarnessFile[] {
  const { settings, permissions } = client ?? {};
  const flags = permissions && { path: COMMAND_LINE, text: JSON.stringify({ permissions }, null, 2) };
  return [settings ?? [], flags ?? []]
    .flat()
    .map(({ path, text }) => ({ path, role: "settings", scope: "flag", text: maskSettings(text) }));
}

async function withReachableExports(plan: Plan): Promise<Plan> {
  const { exports, obstacle } = await reachable(plan.exports, plan.env);
  return { ...plan, exports, obstacles: { ...plan.obstacles, otel: obstacle ?? plan.obstacles.otel } };
}

/** The plugins that the command line adds: by their folders, or by enabling them in --settings. */
function flagPlugins({ pluginFolders, settings }: ClientCommand, project: string): HarnessFile[] {
  const enabled = settings?.values.enabledPlugins ? loadedPlugins(THIS_DISK, project, configFolder(), [settings]) : [];
  return uniqueBy(
    [...pluginFolders.map((folder) => pluginAt(THIS_DISK, folder, "flag")), ...enabled],
    ({ name }) => name,
  ).flatMap((plugin) => pluginFiles(THIS_DISK, plugin, project));
}

/** With no `client`, the words are a program that may start one through the Agent SDK. */
function launchBy(plan: Plan, words: string[], wire: Wire | undefined, client?: ClientCommand): Launch {
  const own = client?.settings;
  const tees = RECORDED_SIGNALS.flatMap((signal) => {
    const exported = plan.exports[signal];
    return exported.to === "http" ? [[signal, exported.url]] : [];
  });
  const upstream = wire?.upstream;
  const hadDaemon = isDaemonRunning();
  const direct: Variables = wire?.isChosen ? { ANTHROPIC_BASE_URL: wire.addressVia(undefined) } : {};
  const withoutReins = JSON.stringify(mergeSettings(own, direct, {}));
  const startWith = (folder: string, settings: string): { command: string[]; path: string } => {
    const path = join(folder, "settings.json");
    writeFileSync(path, settings, { mode: 0o600 });
    return { command: client ? [...client.launcher, "--settings", path, ...client.args] : words, path };
  };
  return {
    needs: {
      upstreams: upstream ? { "": upstream } : {},
      tees: Object.fromEntries(tees),
      bodyFolders: userBodyFolders(plan.clientEnv.OTEL_LOG_RAW_API_BODIES),
      flagSettings: flagSettingsOf(client),
    },
    obstacles: { ...plan.obstacles, wire: wire?.obstacle },
    guardObstacle: plan.obstacles.hooks ?? (plan.limitsHttpHooks ? "Your settings limit HTTP hooks." : undefined),
    start({ proxies, receiver, folder, bodyFolder }) {
      const isInPath = upstream !== undefined && (wire?.isChosen || !plan.mayPassProxy);
      const address: Variables =
        wire && (upstream || wire.isChosen) ? { ANTHROPIC_BASE_URL: wire.addressVia(proxies[""]) } : {};
      const exempt = upstream
        ? new URL(receiver).hostname
        : hostToExempt(plan.clientEnv, receiver, direct.ANTHROPIC_BASE_URL);
      const variables = {
        ...address,
        ...(upstream && REQUEST_HINTS),
        ...variablesFor(plan, { receiver, bodyFolder: isInPath ? undefined : bodyFolder, relaysExports: true, exempt }),
        // A settings file that Reins does not know may name a network proxy.
        ...(client && upstream && bypassVariables(plan.env, exempt)),
      };
      const { NO_PROXY, no_proxy } = plan.clientEnv;
      const aboveSettings = {
        ...(wire?.isChosen && address),
        ...(client && wire?.isChosen && isAnthropic(upstream) && asIfAtAnthropic(plan)),
        ...((NO_PROXY !== plan.env.NO_PROXY || no_proxy !== plan.env.no_proxy) &&
          bypassVariables(plan.clientEnv, exempt)),
      };
      const hooks = hooksFor(receiver, plan.limitsHttpHooks ? "command" : "http");
      const { command, path } = startWith(folder, JSON.stringify(mergeSettings(own, aboveSettings, hooks)));
      return {
        command,
        variables: { ...variables, REINS_SETTINGS: path },
        background: { hadDaemon, path, withoutReins },
      };
    },
    redirect(folder) {
      const { command, path } = startWith(folder, withoutReins);
      return { command, variables: { ...direct, REINS_SETTINGS: path } };
    },
  };
}

async function launch(invocation: Invocation, client: ClientCommand): Promise<Launch> {
  const { words, env, project } = invocation;
  const layers = launchLayers(project, client.settings);
  const loaded = layers.filter(({ source }) => !source || (client.settingSources?.includes(source) ?? true));
  const plan = planChannels(env, loaded);
  const chosen = onlyChoice(invocation, ANTHROPIC);
  const exported = exportedAddress(env, ANTHROPIC);
  // The client treats Anthropic's own address unlike any other, so to replace it would change the requests.
  const address = chosen ?? (isAnthropic(exported) ? undefined : exported);
  const isServerManaged = loaded.some(
    ({ path, values }) => path.endsWith(SERVER_MANAGED) && Object.keys(values).length > 0,
  );
  const policy = isServerManaged && isAnthropic(address) ? BEHIND_A_PROXY : undefined;
  const winner = !chosen || plan.addressedIn?.scope === "managed" ? plan.addressedIn : undefined;
  const obstacle = winner ? `${winner.path} sets ANTHROPIC_BASE_URL.` : (policy ?? plan.obstacles.wire);
  const [wire, checked] = await Promise.all([
    address === undefined ? undefined : front(address, invocation, obstacle),
    withReachableExports(plan),
  ]);
  const { needs, ...rest } = launchBy(checked, words, wire && { ...wire, isChosen: chosen !== undefined }, client);
  const unloadedSettings = layers.filter((layer) => !loaded.includes(layer)).map(({ path }) => path);
  const flagSettings = [...(needs.flagSettings ?? []), ...flagPlugins(client, project)];
  return { ...rest, needs: { ...needs, flagSettings, unloadedSettings } };
}

export function launchClaudeCode(invocation: Invocation): Promise<Launch> | undefined {
  const client = parseClientCommand(invocation.words);
  return client && launch(invocation, client);
}

export async function launchThroughSdk({ words, env, project }: Invocation, own: OwnExports): Promise<SdkLaunch> {
  const plan = planChannels(env, launchLayers(project));
  const exportOf = (signal: OtlpSignal): OwnExport => (plan.exports[signal].to === "none" ? own : plan.exports)[signal];
  const exports = { logs: exportOf("logs"), traces: exportOf("traces"), metrics: exportOf("metrics") };
  const checked = await withReachableExports({ ...plan, exports, obstacles: { ...plan.obstacles, otel: undefined } });
  return { obstacle: plan.obstacles.wire, exports: checked.exports, launch: (wire) => launchBy(checked, words, wire) };
}
