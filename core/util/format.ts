// Figures as people read them, the same in the terminal and in the browser.

export function formatTokens(tokens: number): string {
  if (tokens < 999.5) return String(Math.round(tokens));
  const [scaled, unit] = tokens < 999_500 ? [tokens / 1e3, "k"] : [tokens / 1e6, "M"];
  return `${scaled < 9.95 ? scaled.toFixed(1) : Math.round(scaled)}${unit}`;
}

/** `unpriced` counts the rounds that the cost leaves out. An `estimated` cost rests on a related model's price. */
export function formatCost(cost: number | null, unpriced = 0, estimated: number | boolean = false): string {
  if (cost === null) return "no price";
  if (estimated) return `≈ $${cost.toFixed(2)}${unpriced > 0 ? "+" : ""}`;
  if (unpriced > 0) return `≥ $${cost.toFixed(2)}`;
  return cost > 0 && cost < 0.005 ? "< $0.01" : `$${cost.toFixed(2)}`;
}

export function formatBytes(bytes: number): string {
  const power = Math.min(Math.max(Math.floor(Math.log10(bytes) / 3), 1), 3);
  return `${(bytes / 1000 ** power).toFixed(power > 1 ? 1 : 0)} ${["KB", "MB", "GB"][power - 1]}`;
}

export function formatDuration(ms: number): string {
  if (ms < 999.5) return `${Math.round(ms)}ms`;
  if (ms < 9950) return `${(ms / 1000).toFixed(1)}s`;
  const seconds = Math.round(ms / 1000);
  if (seconds < 60) return `${seconds}s`;
  if (seconds < 3600) return `${Math.floor(seconds / 60)}m ${seconds % 60}s`;
  const minutes = Math.round(seconds / 60);
  return minutes < 48 * 60 ? `${Math.floor(minutes / 60)}h ${minutes % 60}m` : `${Math.round(minutes / 1440)}d`;
}

export function plural(count: number, noun: string): string {
  // Loading a locale takes longer than many a command's work.
  return `${count < 1000 ? count : count.toLocaleString("en-US")} ${noun}${count === 1 ? "" : "s"}`;
}

/** A model's name without its vendor and date. */
export function shortModel(model: string): string {
  return model.replace(/^(.*\.)?claude-/, "").replace(/[-@]\d{8}.*$/, "");
}

/** A path within the project, without the project's own. */
export function relativeTo(project: string | null, path: string): string {
  const inside = project && path.startsWith(project) && /^[\\/]./.test(path.slice(project.length));
  return inside ? path.slice(project.length + 1) : path;
}

/** In local time, as `2026-03-09 14:05`. */
export function formatDate(at: number): string {
  const local = new Date(at - new Date(at).getTimezoneOffset() * 60_000);
  return local.toISOString().slice(0, 16).replace("T", " ");
}

export function formatAge(ms: number): string {
  if (ms < 60_000) return "just now";
  if (ms < 3_600_000) return `${Math.floor(ms / 60_000)} min ago`;
  return `${ms < 86_400_000 ? plural(Math.floor(ms / 3_600_000), "hour") : plural(Math.floor(ms / 86_400_000), "day")} ago`;
}

/** `mcp__tickets__lookup` as `tickets: lookup`. */
export function shortTool(tool: string): string {
  return tool.replace(/^mcp__(.+?)__/, "$1: ");
}

/** What a call is aimed at, for one line. Of a long path that is its end. */
export function shortTarget(project: string | null, target: string): string {
  const shown = relativeTo(project, target);
  const isLongPath = shown.length > 56 && !/\s|:\/\//.test(shown);
  return isLongPath ? shown.replace(/^.+?(?=[\\/].{0,52}$)/, "…") : shown;
}

/** A command for one line, in which the project's folder would crowd out all that follows it. */
export function shortCommand(project: string | null, command: string): string {
  if (!project || !/\s/.test(command) || command.startsWith(project)) return shortTarget(project, command);
  return command.replace(/[^\s"'=;&|()]+/g, (word) => (word === project ? "." : relativeTo(project, word)));
}

/** Enough of a session's id to name it. A word that it opens with, as in `session-…`, tells nothing. */
export function shortId(id: string): string {
  return id.slice(0, (id.match(/^(?![a-f]+-)[a-z]{1,12}-/)?.[0].length ?? 0) + 8);
}

/** One line has no room for Markdown's marks. */
export function withoutMarks(text: string): string {
  return text.replace(/\*\*|`|(?<=^| )#{1,4} /g, "");
}

export function times(count: number): string {
  return count === 1 ? "once" : count === 2 ? "twice" : `${count} times`;
}
