import { cpSync, existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { delimiter, join } from "node:path";
import { repositoryIn } from "../support/git";
import { loadCapture } from "./captures";

export function filesBelow(folder) {
  return readdirSync(folder, { recursive: true })
    .map((name) => join(folder, name))
    .filter((path) => statSync(path).isFile());
}

/** A path may be cut across the events that stream a call's input, so they are joined. */
function withWholeInputs(stream) {
  const seam = /"\}\}\n\nevent: content_block_delta\ndata: \{[^\n]*?"partial_json":"/g;
  return stream.replace(seam, "");
}

/** The client ran in a subfolder or in a worktree, which only a repository ties to the project. */
function makeRepository(folder, sandbox) {
  const names = existsSync(join(folder, "transcript")) ? readdirSync(join(folder, "transcript")) : [];
  if (!names.some((name) => name.startsWith("-home-dev-shop-"))) return;
  const { git, commit } = repositoryIn(sandbox);
  commit(Date.now(), {});
  for (const name of names.flatMap((own) => own.match(/--claude-worktrees-(.+)/)?.[1] ?? []))
    git("worktree", "add", join(".claude", "worktrees", name));
}

/** Lays the scenario's files out in the sandbox, and makes its records name them there. */
export function moveIn(folder, sandbox) {
  const slug = sandbox.project.replace(/[^a-zA-Z0-9]/g, "-");
  const moved = (text) =>
    text
      .replaceAll("/home/dev/shop", sandbox.project)
      // A streamed input may be cut within "shop", and is moved once it has been joined.
      .replace(/\/home\/dev\/(?!(s|sh|sho)?\\)/g, `${sandbox.home}/`)
      .replaceAll("/etc/claude-code", sandbox.env.REINS_MANAGED_SETTINGS_DIR)
      .replaceAll("-home-dev-shop", slug);
  if (existsSync(join(folder, "project"))) cpSync(join(folder, "project"), sandbox.project, { recursive: true });
  for (const [from, to] of Object.entries({ home: "home", "after/home": "home", "root/etc/claude-code": "managed" }))
    for (const path of existsSync(join(folder, from)) ? filesBelow(join(folder, from)) : [])
      sandbox.write(join(to, moved(path.slice(join(folder, from).length))), moved(readFileSync(path, "utf8")));
  makeRepository(folder, sandbox);
  // The captures are played into a server, which does not see the client's flags.
  const args = JSON.parse(readFileSync(join(folder, "run.json"), "utf8")).runs?.[0]?.args ?? [];
  const plugins = args.filter((_arg, index) => args[index - 1] === "--plugin-dir");
  if (plugins.length > 0) sandbox.env.CLAUDE_CODE_PLUGIN_DIRS = plugins.map(moved).join(delimiter);
  for (const path of filesBelow(folder).filter((path) => path.endsWith(".tar.xz")))
    sandbox.write(join("capture", path.slice(folder.length)), readFileSync(path));
  for (const path of filesBelow(folder).filter((path) => /\.jsonl?$/.test(path)))
    sandbox.write(join("capture", path.slice(folder.length)), moved(readFileSync(path, "utf8")));
  const capture = loadCapture(join(sandbox.root, "capture"), join(sandbox.root, "bodies"));
  for (const { response } of capture.wire) response.body &&= moved(withWholeInputs(response.body));
  return capture;
}
