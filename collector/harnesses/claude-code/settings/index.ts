// Claude Code's folders and settings files.

import { homedir } from "node:os";
import { join, resolve } from "node:path";
import type { HarnessFile } from "../../../../core/model/evidence";
import { uniqueBy } from "../../../../core/util/collections";
import { isObject, type JsonObject, object, parseJson } from "../../../../core/util/json";
import { checkoutsOf, realPath } from "../../../../db/exclusions/repository";
import { type Environment, entriesOf, readText, reinsHome } from "../../../system/home";

export interface SettingsLayer {
  scope: HarnessFile["scope"];
  /** Its name in `--setting-sources`. */
  source?: string;
  path: string;
  values: JsonObject;
  /** Reins could make nothing of it, though the client may. */
  isUnread?: boolean;
}

/** The client's copy of the settings that an organisation manages on Anthropic's servers. */
export const SERVER_MANAGED = "remote-settings.json";

const MANAGED_FOLDERS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: "/Library/Application Support/ClaudeCode",
  win32: "C:\\Program Files\\ClaudeCode",
};

/** REINS_MANAGED_SETTINGS_DIR stands in for the system-wide folder, which keeps tests off the machine's own. */
export function managedFolder(): string {
  return process.env.REINS_MANAGED_SETTINGS_DIR || (MANAGED_FOLDERS[process.platform] ?? "/etc/claude-code");
}

export function configFolder(env: Environment = process.env): string {
  return resolve(env.CLAUDE_CONFIG_DIR || join(homedir(), ".claude"));
}

function layer(scope: SettingsLayer["scope"], path: string, source?: string): SettingsLayer {
  const written = readText(path)?.trim();
  const values = parseJson(written);
  return { scope, source, path, values: object(values), isUnread: Boolean(written) && !isObject(values) };
}

/** The weakest first. A file that is missing or broken has no values, as the client skips it too. */
export function settingsLayers(config: string, project: string, flag?: SettingsLayer): SettingsLayer[] {
  // In a subfolder or a worktree, the client also reads the local settings of the main checkout.
  const locals = [project, checkoutsOf(reinsHome(), project)[0]?.repository ?? project];
  const dropIns = join(managedFolder(), "managed-settings.d");
  const names = entriesOf(dropIns).flatMap(({ name }) => (/^[^.].*\.json$/.test(name) ? name : []));
  return [
    layer("user", join(config, "settings.json"), "user"),
    layer("project", join(project, ".claude", "settings.json"), "project"),
    ...uniqueBy(locals, realPath).map((folder) =>
      layer("project", join(folder, ".claude", "settings.local.json"), "local"),
    ),
    ...(flag ? [flag] : []),
    layer("managed", join(managedFolder(), "managed-settings.json")),
    ...names.sort().map((name) => layer("managed", join(dropIns, name))),
    layer("managed", join(config, SERVER_MANAGED)),
  ];
}

/** The same with the further files that can set variables. The client may know more still. */
export function launchLayers(project: string, flag?: SettingsLayer): SettingsLayer[] {
  const config = configFolder();
  const state = layer("user", join(process.env.CLAUDE_CONFIG_DIR ? config : homedir(), ".claude.json"));
  const [checkout] = checkoutsOf(reinsHome(), project);
  const roots = checkout?.isWorktree && checkout.root !== realPath(project) ? [checkout.root] : [];
  const shared = roots.map((root) => layer("project", join(root, ".claude", "settings.local.json"), "local"));
  return [
    { ...state, values: { env: state.values.env } },
    ...settingsLayers(config, project, flag).toSpliced(2, 0, ...shared),
  ];
}

const TELEMETRY_VARIABLE = /^(OTEL_|CLAUDE_CODE_(ENABLE_TELEMETRY|ENHANCED_TELEMETRY))/;

/** The variables as the client will see them. Settings beat the environment, but a project cannot set telemetry. */
export function effectiveEnvironment(env: Environment, layers: SettingsLayer[]): Environment {
  const fromSettings = layers.flatMap(({ scope, values }) =>
    Object.entries(object(values.env))
      .filter(([name]) => scope !== "project" || !TELEMETRY_VARIABLE.test(name))
      .map(([name, value]) => [name, String(value)]),
  );
  return { ...env, ...Object.fromEntries(fromSettings) };
}

export function isOn(value: string | undefined): boolean {
  return /^(1|true|yes|on)$/i.test(value?.trim() ?? "");
}

/** The folder that the user has told the client to write raw bodies to. */
export function userBodyFolders(rawBodies: string | undefined): string[] {
  return rawBodies?.startsWith("file:") ? [rawBodies.slice("file:".length)] : [];
}
