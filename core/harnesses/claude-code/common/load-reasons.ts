/** Why an instruction file was loaded, whether a hook reported it or it was worked out. */
export const LOAD_REASONS = {
  start: "loaded at the start",
  changed: "loaded again because it had changed",
  imported: (by: string): string => `imported by ${by}`,
  nested: (trigger: string): string => `loaded with ${trigger}, which lies in its folder`,
  glob: (glob: string, trigger: string): string => `${glob} matched ${trigger}`,
};
