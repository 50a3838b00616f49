// A run may be started inside another, or in a shell that `reins env` has set up.

import { addressIn, PROVIDERS } from "../clients/providers";
import { isOwnReceiver, OWN_BODY_FOLDER } from "../clients/telemetry";
import type { Environment } from "../system/home";

/** With the user's own addresses back in their variables. */
export function withoutOuterProxy(env: Environment): Environment {
  const addresses = PROVIDERS.flatMap(({ variables }) => variables).flatMap((name) => {
    const address = addressIn(env, name);
    return address && address !== env[name]?.trim() ? [[name, address]] : [];
  });
  return { ...env, ...Object.fromEntries(addresses) };
}

/** For a run of which nothing may be recorded. An exporter with no endpoint would try Reins' usual one. */
export function withoutOuterReins(outer: Environment): Environment {
  const env = withoutOuterProxy(outer);
  for (const signal of ["LOGS", "TRACES", "METRICS"]) {
    const endpoint = outer[`OTEL_EXPORTER_OTLP_${signal}_ENDPOINT`] || outer.OTEL_EXPORTER_OTLP_ENDPOINT;
    if (isOwnReceiver(outer, endpoint)) env[`OTEL_${signal}_EXPORTER`] = "none";
  }
  for (const [name, value = ""] of Object.entries(outer))
    if (name.startsWith("OTEL_") && (isOwnReceiver(outer, value) || OWN_BODY_FOLDER.test(value))) delete env[name];
  return env;
}
