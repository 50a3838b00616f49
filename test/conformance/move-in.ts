import { cpSync, existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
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

/** Lays the scenario's files out in the sandbox, and makes its records name them there. */
export function moveIn(folder, sandbox) {
  const slug = sandbox.project.replace(/[^a-zA-Z0-9]/g, "-");
  const moved = (text) =>
    text
      .replaceAll("/home/dev/shop", sandbox.project)
      .replaceAll("/home/dev/.claude", sandbox.config)
      .replaceAll("-home-dev-shop", slug);
  if (existsSync(join(folder, "project"))) cpSync(join(folder, "project"), sandbox.project, { recursive: true });
  for (const path of existsSync(join(folder, "home")) ? filesBelow(join(folder, "home")) : [])
    sandbox.write(moved(path.slice(folder.length)), readFileSync(path));
  for (const path of filesBelow(folder).filter((path) => path.endsWith(".tar.xz")))
    sandbox.write(join("capture", path.slice(folder.length)), readFileSync(path));
  for (const path of filesBelow(folder).filter((path) => /\.jsonl?$/.test(path)))
    sandbox.write(join("capture", path.slice(folder.length)), moved(readFileSync(path, "utf8")));
  const capture = loadCapture(join(sandbox.root, "capture"), join(sandbox.root, "bodies"));
  for (const { response } of capture.wire) response.body &&= moved(withWholeInputs(response.body));
  return capture;
}
