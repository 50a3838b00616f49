// Why each instruction file was loaded, where no hook reported it.

import type { Setting } from "../../../model/snapshots";
import type { Piece } from "../../../model/vocabulary";
import { relativeTo } from "../../../util/format";
import { folderOf, isWithin, withSlashes } from "../../../util/recorded-paths";
import { globsOf, importsFile, matchesGlob } from "../common/instruction-files";
import { LOAD_REASONS } from "../common/load-reasons";

/** `touched` are the files that the round before read or wrote. */
function reasonFor(path: string, loaded: Piece[], touched: string[], { project, files }: Setting): string | undefined {
  const short = (file: string): string => withSlashes(relativeTo(project, file));
  const importer = loaded.findLast(({ source, text }) => importsFile({ path: source.path ?? "", text }, path));
  if (importer?.source.path) return LOAD_REASONS.imported(short(importer.source.path));
  const globs = globsOf(files.find((file) => file.path === path)?.text ?? "");
  for (const file of touched) {
    const glob = globs.find((pattern) => matchesGlob(short(file), pattern));
    if (glob) return LOAD_REASONS.glob(glob, short(file));
  }
  if (globs.length > 0) return LOAD_REASONS.glob(globs.join(", "), "a file");
  const isNested =
    project !== null && isWithin(project, folderOf(path)) && !/[\\/]\.claude[\\/]/.test(path.slice(project.length));
  if (isNested) return LOAD_REASONS.nested(short(touched.find((file) => isWithin(folderOf(path), file)) ?? "a file"));
  return /[\\/]rules[\\/]/.test(path) && touched.length > 0 && !files.some((file) => file.path === path)
    ? undefined
    : LOAD_REASONS.start;
}

export function withLoadReasons(pieces: Piece[], setting: Setting): Piece[] {
  const loaded: Piece[] = [];
  let touched: { message?: number; paths: string[] } = { paths: [] };
  return pieces.map((piece) => {
    const { source, action, message } = piece;
    if (source.kind === "model" && touched.message !== message) touched = { message, paths: [] };
    if (action && "path" in action) touched.paths.push(action.path);
    if ((source.kind !== "instructions" && source.kind !== "memory") || !source.path) return piece;
    const reason = piece.reason ?? reasonFor(source.path, loaded, touched.paths, setting);
    loaded.push(piece);
    return { ...piece, reason };
  });
}
