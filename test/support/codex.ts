/** A config.toml with which Codex reaches nothing beyond loopback. */
export function offlineCodex(url, settings) {
  const features = ["plugins", "remote_plugin", "apps", "daemon_auto_start", "daemon_updates"];
  return [
    `chatgpt_base_url = "${url}/backend-api"`,
    "check_for_update_on_startup = false",
    "analytics.enabled = false",
    "feedback.enabled = false",
    'otel.metrics_exporter = "none"',
    // Not every machine that runs the tests can start Codex's sandbox.
    'sandbox_mode = "danger-full-access"',
    ...features.map((name) => `features.${name} = false`),
    ...settings,
  ].join("\n");
}
