// The plugins that the client loads in a project.

import { homedir } from "node:os";
import { basename, delimiter, join, resolve } from "node:path";
import type { HarnessFile } from "../../../../core/model/evidence";
import { uniqueBy } from "../../../../core/util/collections";
import { type JsonObject, object, objects, parseJson, text } from "../../../../core/util/json";
import { remembered } from "../../../../core/util/memo";
import { pathBelow, withHome } from "../../../../core/util/recorded-paths";
import { checkoutOnDisk } from "../../../../db/exclusions/checkout-on-disk";
import { withAncestors } from "../../../../db/exclusions/repository";
import type { Disk } from "../../../system/disk";
import { reinsHome } from "../../../system/home";
import { effectiveEnvironment, type SettingsLayer } from "../settings";
import { projectKeys } from "../settings/state";

export interface Plugin {
  name: string;
  root: string;
  scope: HarnessFile["scope"];
  /** Its manifest, over its entry in its marketplace. */
  declared: JsonObject;
}

export const MANIFEST = join(".claude-plugin", "plugin.json");

export const jsonAt = (disk: Disk, path: string): JsonObject => object(parseJson(disk.read(path)?.text));

export function pluginAt(disk: Disk, root: string, scope: Plugin["scope"], entry: JsonObject = {}): Plugin {
  const declared = { ...entry, ...jsonAt(disk, join(root, MANIFEST)) };
  return { name: text(declared.name) ?? basename(root), root, scope, declared };
}

/** One from a marketplace that is a folder runs from that folder, and not from its copy in the cache. */
function installed(disk: Disk, store: string, ids: string[], project: string): Plugin[] {
  if (ids.length === 0) return [];
  const installs = object(jsonAt(disk, join(store, "installed_plugins.json")).plugins);
  const markets = jsonAt(disk, join(store, "known_marketplaces.json"));
  const catalogues = new Map<string, JsonObject>();
  const folders = projectKeys(project);
  return ids.flatMap((id) => {
    const [name, marketName = ""] = id.split(/@(?!.*@)/);
    const market = object(markets[marketName]);
    const location = text(market.installLocation) ?? join(store, "marketplaces", marketName);
    const catalogue = remembered(catalogues, location, () =>
      jsonAt(disk, join(location, ".claude-plugin", "marketplace.json")),
    );
    const entry = objects(catalogue.plugins).find((other) => other.name === name) ?? { name };
    const copies = objects([installs[id]].flat());
    const copy =
      copies.find(({ projectPath }) => projectPath === project || folders.includes(String(projectPath))) ??
      copies.find(({ projectPath }) => projectPath === undefined) ??
      copies[0];
    const source = object(market.source).source === "directory" ? text(entry.source) : undefined;
    const base = source?.startsWith(".") ? "" : (text(object(catalogue.metadata).pluginRoot) ?? "");
    const root = source ? resolve(location, base, source) : text(copy?.installPath);
    return root ? pluginAt(disk, root, "user", entry) : [];
  });
}

/** Of several with one name, the client loads the first. */
export function loadedPlugins(disk: Disk, project: string, config: string, layers: SettingsLayer[]): Plugin[] {
  const env = effectiveEnvironment(process.env, layers);
  const switches: JsonObject = Object.assign({}, ...layers.map(({ values }) => object(values.enabledPlugins)));
  const ids = Object.keys(switches).filter((id) => switches[id]);
  const named = (env.CLAUDE_CODE_PLUGIN_DIRS ?? "").split(delimiter).filter(Boolean);
  const checkout = checkoutOnDisk(reinsHome(), project)?.root ?? project;
  const own = withAncestors(project).filter(
    (folder) => folder === project || pathBelow(checkout, folder) !== undefined,
  );
  const amongSkills = [config, ...own.map((folder) => join(folder, ".claude"))].flatMap((root) =>
    disk
      .entries(join(root, "skills"))
      .map(({ name }) => join(root, "skills", name))
      .flatMap((folder) =>
        disk.exists(join(folder, MANIFEST)) ? pluginAt(disk, folder, root === config ? "user" : "project") : [],
      ),
  );
  return uniqueBy(
    [
      ...named.map((folder) => pluginAt(disk, resolve(project, withHome(folder, homedir())), "user")),
      ...installed(disk, env.CLAUDE_CODE_PLUGIN_CACHE_DIR || join(config, "plugins"), ids, project),
      ...amongSkills.filter(({ name }) => switches[`${name}@skills-dir`] !== false),
    ],
    ({ name }) => name,
  );
}
