export const DSH = "dsh";
/** Its name in telemetry. */
export const SERVICE = "deepseek-harness";
