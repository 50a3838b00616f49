// Starts Codex with `-c` overrides. It gets no hooks: Codex runs only those that the user has trusted.

import { type JsonObject, object, text } from "../../../core/util/json";
import { front, onlyChoice } from "../../clients/fronting";
import type { Invocation, Launch } from "../../clients/launch";
import { bypassVariables, hasNetworkProxy, hostToExempt } from "../../clients/network-proxy";
import { OPENAI } from "../../clients/providers";
import { whyUnreachable } from "../../http/reach";
import { hasCredentials, isHttpUrl } from "../../http/upstream";
import { type CodexCommand, parseCodexCommand } from "./command-line";
import { type CodexConfig, readConfig } from "./config";

const ROUTE = "codex";
const ADVICE = "To record its requests, name their address with --upstream.";
const WOULD_SHOW_KEY = "With its logs on, Codex might show your gateway's key to OpenAI.";
const IN_THE_OPEN = "The address holds a password or a query, which a command line would show to other users.";

/** The provider's key in the configuration, its address where that is certain, and why the proxy cannot be used. */
interface Wire {
  key?: string;
  address?: string;
  obstacle?: string;
}

function wireOf({ values, flags, profile }: CodexConfig, { elsewhere, ignoresUserConfig }: CodexCommand): Wire {
  if (elsewhere) return { obstacle: `With ${elsewhere}, Codex's requests do not pass this machine's settings.` };
  const files = ignoresUserConfig ? undefined : values;
  // A wrong name replaces an address that is not used, which costs the channel and nothing else.
  const name = text(flags.model_provider ?? profile?.model_provider ?? files?.model_provider) ?? "openai";
  const providerIn = (config?: JsonObject): JsonObject => object(object(config?.model_providers)[name]);
  const addressIn = (config?: JsonObject): string | undefined =>
    text(name === "openai" ? config?.openai_base_url : providerIn(config).base_url);
  const provider = { ...providerIn(files), ...providerIn(profile), ...providerIn(flags) };
  if (name.includes(".") || (name !== "openai" && (provider.aws || !provider.name)))
    return { obstacle: `Reins cannot stand in front of the provider ${name}.` };

  const key = name === "openai" ? "openai_base_url" : `model_providers.${name}.base_url`;
  const address = addressIn(flags) ?? (profile && !addressIn(profile) ? addressIn(files) : undefined);
  // With no address of the user's, Codex chooses one by the login and its workspace.
  if (!address) return { key, obstacle: `Codex chooses its address itself. ${ADVICE}` };
  // Codex knows Azure by its address, unless the provider has that name.
  const isAzure = /azure|windows\.net/i.test(address) && text(provider.name)?.toLowerCase() !== "azure";
  if (isAzure) return { key, obstacle: `Reins cannot stand in front of the provider ${name}.` };
  return hasCredentials(address) ? { key, obstacle: IN_THE_OPEN } : { key, address };
}

const operatorOf = (address: unknown): string => {
  const origin = isHttpUrl(text(address)) ? new URL(String(address)).origin : undefined;
  return !address || origin === "https://api.openai.com" || origin === "https://chatgpt.com" ? "OpenAI" : `${origin}`;
};

/** Once it exports logs, Codex asks OpenAI's backend for each turn's cost, with an API key that may be a gateway's. */
function wouldShowKey({ values }: CodexConfig, command: CodexCommand, chosen: string | undefined): boolean {
  if (!values || command.profile || command.ignoresUserConfig) return true;
  const name = text(values.model_provider) ?? "openai";
  const provider = object(object(values.model_providers)[name]);
  if (name !== "openai" && provider.name !== "OpenAI") return false;
  const own = name === "openai" ? values.openai_base_url : provider.base_url;
  return [own, chosen ?? own].some((address) => operatorOf(address) !== operatorOf(values.chatgpt_base_url));
}

/** Where the user's own logs go: nowhere, to an address that Reins can relay to, or somewhere else. */
async function ownLogs(
  { values, profile }: CodexConfig,
  { env }: Invocation,
): Promise<{ isSet: boolean; tee?: string }> {
  if (!values || !profile || profile.otel) return { isSet: true };
  const exporter = object(values.otel).exporter ?? "none";
  const { endpoint, tls } = object(object(exporter)["otlp-http"]);
  const url = tls ? undefined : text(endpoint);
  const canRelay = url && !hasCredentials(url) && !(await whyUnreachable(url, env));
  return { isSet: exporter !== "none", tee: canRelay ? url : undefined };
}

async function launch(invocation: Invocation, command: CodexCommand): Promise<Launch> {
  const { env, project, useProxy } = invocation;
  const chosen = onlyChoice(invocation, OPENAI);
  const config = await readConfig(command, env, project);
  const { key, address: own, obstacle } = wireOf(config, command);
  if (chosen && (!key || hasCredentials(chosen))) throw new Error(key ? IN_THE_OPEN : obstacle);
  const address = chosen ?? own;
  const [wire, logs] = await Promise.all([
    address ? front(address, invocation) : undefined,
    ownLogs(config, invocation),
  ]);
  // The exporter that Codex named is in the file that it is now told to ignore.
  const { isSet, tee } = command.ignoresUserConfig ? { isSet: logs.isSet, tee: undefined } : logs;
  const isSwitchedOn = !isSet && !wouldShowKey(config, command, chosen);
  const whyNoLogs = isSet
    ? "Codex's logs may go somewhere that Reins cannot relay to, and are left alone."
    : WOULD_SHOW_KEY;
  return {
    needs: { upstreams: wire?.upstream ? { [ROUTE]: wire.upstream } : {}, tees: tee ? { logs: tee } : {} },
    obstacles: {
      wire: wire || !useProxy ? wire?.obstacle : obstacle,
      otel: tee || isSwitchedOn ? undefined : whyNoLogs,
    },
    guardObstacle: "It does not support Codex.",
    start({ proxies, receiver }) {
      // Bare values are taken as strings, and need no quotes that a Windows shim could lose.
      const overrides = [
        (wire?.upstream || chosen) && `${key}=${wire?.addressVia(proxies[ROUTE])}`,
        (tee || isSwitchedOn) && `otel.exporter.otlp-http.endpoint=${receiver}/v1/logs`,
        ...(isSwitchedOn ? ["otel.exporter.otlp-http.protocol=binary", "otel.log_user_prompt=true"] : []),
      ];
      return {
        command: [...command.before, ...overrides.flatMap((value) => (value ? ["-c", value] : [])), ...command.after],
        variables: {
          ...(hasNetworkProxy(env) && bypassVariables(env, hostToExempt(env, receiver, address))),
          REINS_RECEIVER: receiver,
        },
      };
    },
    redirect: () => ({ command: [...command.before, "-c", `${key}=${chosen}`, ...command.after], variables: {} }),
  };
}

export function launchCodex(invocation: Invocation): Promise<Launch> | undefined {
  const command = parseCodexCommand(invocation.words);
  return command && launch(invocation, command);
}
