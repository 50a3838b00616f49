// The files of one plugin, with the names by which the client lists them.

import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { clientFrontMatter } from "../../../../core/harnesses/claude-code/common/front-matter";
import type { HarnessFile } from "../../../../core/model/evidence";
import { uniqueBy } from "../../../../core/util/collections";
import { isObject, list, object, text } from "../../../../core/util/json";
import { isWithin } from "../../../../core/util/recorded-paths";
import { type Candidate, filesBelow, hookScripts, SCRIPT } from "../../../clients/harness-files";
import type { Disk } from "../../../system/disk";
import { jsonAt, MANIFEST, type Plugin } from "./plugins";
import { frontMatterScripts, readMasked, skillsIn } from "./search";

/** The paths that a manifest gives under one key. */
function pathsUnder(key: string, { root, declared }: Plugin): string[] {
  return [declared[key]].flat().flatMap((path) => (typeof path === "string" ? resolve(root, path) : []));
}

const declaredName = (disk: Disk, path: string): string | undefined =>
  text(clientFrontMatter(disk.read(path)?.text ?? "").fields.name);

/** A manifest's paths take the place of the usual folder. Subfolders become a part of the name. */
function textsOf(disk: Disk, plugin: Plugin, role: Candidate["role"], key: string, usual = key): Candidate[] {
  const { name: prefix, root, scope, declared } = plugin;
  const given = declared[key];
  const as = (path: string, names: string[]): Candidate => ({
    path,
    role,
    scope,
    listedAs: [prefix, ...names].join(":"),
  });
  if (isObject(given))
    return Object.entries(given).map(([name, entry]) => as(resolve(root, text(object(entry).source) ?? ""), [name]));
  return (given === undefined ? [join(root, usual)] : pathsUnder(key, plugin)).flatMap((place) =>
    (place.endsWith(".md") ? [place] : filesBelow(disk, place, /\.md$/)).map((path) => {
      const folders = path === place ? [] : relative(place, path).split(sep).slice(0, -1);
      return as(path, [...folders, (role !== "command" && declaredName(disk, path)) || basename(path, ".md")]);
    }),
  );
}

/** A manifest's paths add to the usual folder, unless several plugins share their marketplace's. */
function skillsOf(disk: Disk, plugin: Plugin): Candidate[] {
  const { name: prefix, root, scope, declared } = plugin;
  const isShared = /^\.\/?$/.test(String(declared.source)) && declared.skills !== undefined;
  const usual = disk.exists(join(root, "skills")) || basename(dirname(root)) === "skills" ? join(root, "skills") : root;
  return [...(isShared ? [] : [usual]), ...pathsUnder("skills", plugin)]
    .flatMap((folder) => {
      const own = join(folder, "SKILL.md");
      return disk.exists(own) ? own : folder === root ? [] : skillsIn(disk, folder);
    })
    .map((path) => {
      const name = (dirname(path) === root && declaredName(disk, path)) || basename(dirname(path));
      return { path, role: "skill", scope, listedAs: `${prefix}:${name}` };
    });
}

function candidatesOf(disk: Disk, plugin: Plugin, project: string): Candidate[] {
  const { root, scope } = plugin;
  const as = (role: Candidate["role"], paths: string[]): Candidate[] => paths.map((path) => ({ path, role, scope }));
  const hooks = as("plugin", [join(root, MANIFEST), join(root, "hooks", "hooks.json"), ...pathsUnder("hooks", plugin)]);
  const servers = [
    join(root, ".mcp.json"),
    ...pathsUnder("mcpServers", plugin).filter((path) => path.endsWith(".json")),
  ];
  const variables = { CLAUDE_PROJECT_DIR: project, CLAUDE_PLUGIN_ROOT: root };
  const modulesOf = ({ path }: Candidate): string[] =>
    list(jsonAt(disk, path).modules).map((module) => resolve(dirname(path), String(module)));
  return [
    ...hooks,
    ...as("servers", servers),
    ...skillsOf(disk, plugin),
    ...textsOf(disk, plugin, "command", "commands"),
    ...textsOf(disk, plugin, "agent", "agents"),
    ...textsOf(disk, plugin, "output_style", "outputStyles", "output-styles"),
    ...as("hook_script", [...hooks.flatMap(modulesOf), ...filesBelow(disk, join(root, "hooks"), SCRIPT)]),
    // A launcher may be given the bare name of a script beside it.
    ...hooks.flatMap((file) => hookScripts(disk, file, dirname(file.path), variables)),
  ];
}

/** No path that a plugin gives may lead out of its folder. */
export function pluginFiles(disk: Disk, plugin: Plugin, project: string): HarnessFile[] {
  const read = (candidates: Candidate[]): HarnessFile[] =>
    uniqueBy(candidates, ({ path }) => path)
      .filter(({ path }) => isWithin(plugin.root, path))
      .flatMap((candidate) => readMasked(disk, { ...candidate, plugin: plugin.name }) ?? []);
  const files = read(candidatesOf(disk, plugin, project));
  const scripts = read(files.flatMap((file) => frontMatterScripts(disk, file, project, plugin.root)));
  return uniqueBy([...files, ...scripts], ({ path }) => path);
}
