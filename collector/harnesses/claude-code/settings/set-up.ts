// The settings, for the commands that do not start the client themselves.

import { object } from "../../../../core/util/json";
import type { Settings } from "../../../clients/client";
import { reinsHome } from "../../../system/home";
import { effectiveEnvironment, launchLayers, userBodyFolders } from ".";
import { planChannels } from "./plan";
import { hooksFor, REQUEST_HINTS, variablesFor } from "./switches";

export const SETTINGS: Settings = {
  environment(env, project) {
    const layers = launchLayers(project ?? reinsHome());
    return effectiveEnvironment(
      env,
      layers.filter(({ scope }) => project !== undefined || scope !== "project"),
    );
  },
  bodyFolders: (env) => userBodyFolders(env.OTEL_LOG_RAW_API_BODIES),
  setUp({ receiver, bodyFolder, hasProxy }) {
    const layers = launchLayers(process.cwd()).filter(
      // The set-up is for every project, and may be meant to replace an earlier one in the settings.
      ({ scope, values }) => scope !== "project" && !object(values.env).REINS_RECEIVER,
    );
    const plan = planChannels(process.env, layers);
    const addresses = {
      receiver,
      bodyFolder: hasProxy && !plan.mayPassProxy ? undefined : bodyFolder,
      relaysExports: false,
    };
    return {
      variables: { ...(hasProxy && REQUEST_HINTS), ...variablesFor(plan, addresses) },
      hooks: hooksFor(receiver, "command"),
      obstacles: plan.obstacles,
      hasOwnExports: plan.exports.logs.to === "http",
    };
  },
  hooksFile: {
    name: "claude-settings.json",
    advice:
      "For hook events too, give the file in REINS_SETTINGS to claude --settings, or as the Agent SDK's settings option.",
  },
};
