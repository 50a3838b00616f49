// Starts Codex with `-c` overrides. It gets no hooks: Codex runs only those that the user has trusted.

import { type JsonObject, object, text } from "../../core/json";
import type { Environment } from "../home";
import { bypassVariables } from "../http/bypass";
import { isHttpUrl } from "../http/upstream";
import type { Launch } from "../launch";
import { routeTo, whenHeader } from "../proxy";
import { type CodexCommand, parseCodexCommand } from "./command-line";
import { readConfig } from "./config";

const ROUTE = "codex";

/** The key that points Codex at the proxy and where its requests then go, or why they cannot be recorded. */
type Wire = { key: string; upstreams: Record<string, string> } | { obstacle: string };

function wireOf(config: JsonObject, { elsewhere }: CodexCommand, env: Environment): Wire {
  if (elsewhere) return { obstacle: `With ${elsewhere}, Codex's requests do not pass this machine's settings.` };
  const name = text(config.model_provider) ?? "openai";
  const provider = object(object(config.model_providers)[name]);
  const key = name === "openai" ? "openai_base_url" : `model_providers.${name}.base_url`;
  const url = text(name === "openai" ? config.openai_base_url : provider.base_url);
  if (name === "openai" && !url) {
    // Only older versions read the variable, so there is no telling where the requests would go.
    if (env.OPENAI_BASE_URL)
      return { obstacle: "OPENAI_BASE_URL is set. Unset it, or set openai_base_url in config.toml." };
    // Codex chooses by its login, which may be in a keyring. Each request shows it.
    const login = { [whenHeader(ROUTE, "chatgpt-account-id")]: "https://chatgpt.com/backend-api/codex" };
    return { key, upstreams: { [ROUTE]: "https://api.openai.com/v1", ...login } };
  }
  // Codex signs requests to AWS, and knows Azure by its address unless the provider has that name.
  const needsItsAddress =
    provider.aws !== undefined ||
    (/azure|windows\.net/i.test(url ?? "") && text(provider.name)?.toLowerCase() !== "azure");
  return url && isHttpUrl(url) && !needsItsAddress && !name.includes(".")
    ? { key, upstreams: { [ROUTE]: url } }
    : { obstacle: `Reins cannot stand in front of the provider ${name}.` };
}

/** Where the user's own logs go: nowhere, to an address that Reins can relay to, or somewhere else. */
function ownLogs(config: JsonObject): { isSet: boolean; tee?: string } {
  const { exporter = "none" } = object(config.otel);
  const { endpoint, tls } = object(object(exporter)["otlp-http"]);
  return { isSet: exporter !== "none", tee: !tls && isHttpUrl(text(endpoint)) ? text(endpoint) : undefined };
}

export function launchCodex(words: string[], env: Environment): Launch | undefined {
  const command = parseCodexCommand(words);
  if (!command) return undefined;
  const config = readConfig(command, env);
  const [wire, { isSet, tee }] = [wireOf(config, command, env), ownLogs(config)];
  const certificates = env.CODEX_CA_CERTIFICATE || env.SSL_CERT_FILE || env.NODE_EXTRA_CA_CERTS;
  return {
    needs: {
      env: { ...env, NODE_EXTRA_CA_CERTS: certificates },
      upstreams: "key" in wire ? wire.upstreams : {},
      tees: tee ? { logs: tee } : {},
    },
    obstacles: {
      wire: "obstacle" in wire ? wire.obstacle : undefined,
      otel:
        isSet && !tee ? "Codex's logs already go somewhere that Reins cannot relay to, and are left alone." : undefined,
    },
    guardObstacle: "It does not support Codex.",
    start({ proxy, receiver }) {
      // Bare values are taken as strings, and need no quotes that a Windows shim could lose.
      const overrides = [
        proxy && "key" in wire && `${wire.key}=${routeTo(proxy, ROUTE)}`,
        (tee || !isSet) && `otel.exporter.otlp-http.endpoint=${receiver}/v1/logs`,
        ...(isSet ? [] : ["otel.exporter.otlp-http.protocol=binary", "otel.log_user_prompt=true"]),
      ];
      return {
        command: [...command.before, ...overrides.flatMap((value) => (value ? ["-c", value] : [])), ...command.after],
        variables: { ...bypassVariables(env), REINS_RECEIVER: receiver },
      };
    },
  };
}
