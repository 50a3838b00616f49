export const CODEX = "codex";

/** The tool of code mode. Its input is JavaScript that calls the other tools. */
export const SCRIPT_TOOL = "exec";
export const SHELL_TOOL = "exec_command";
export const PATCH_TOOL = "apply_patch";

/** What the thread that judges requests for approval is for. */
export const REVIEW = "approval review";

/** The wire never shows these ids, but hooks, telemetry and rollouts do. */
export function isInnerCall(call: string): boolean {
  return call.startsWith("exec-");
}

/** Names a call that is read from a script's source. With no `index`, whichever of its calls its output tells of. */
export function inScript(script: string, index: number | "" = ""): string {
  return `${script}/${index}`;
}
