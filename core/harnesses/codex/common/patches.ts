import { type JsonObject, object, text } from "../../../util/json";

/** The patch behind a rollout's record of changed files. */
export function patchOf(changes: JsonObject): string {
  const files = Object.entries(changes).map(([path, change]) => {
    const { type, content, unified_diff } = object(change);
    if (type === "delete") return `*** Delete File: ${path}`;
    if (type !== "add") return `*** Update File: ${path}\n${text(unified_diff)?.replace(/\n$/, "") ?? ""}`;
    return `*** Add File: ${path}\n+${(text(content) ?? "").replace(/\n$/, "").replaceAll("\n", "\n+")}`;
  });
  return ["*** Begin Patch", ...files, "*** End Patch"].join("\n");
}
