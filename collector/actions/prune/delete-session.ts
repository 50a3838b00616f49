import { runReins } from "../../system/run-reins";

/** Erasing rewrites the database, so a process of its own does it, and the pages go on being served. */
export async function deleteSession(id: string): Promise<void> {
  await runReins(["prune", `--session=${id}`, "--yes"]);
}
