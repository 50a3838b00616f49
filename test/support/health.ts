import { onTestFinished, vi } from "vitest";
import { checkFiles } from "../../collector/actions/health/check-files";
import { withSessions } from "../../collector/actions/health/scan-project";

/** Scans the sandbox's project in this process, after writing `files` into it. Scripts are made executable. */
export function scanOf(sandbox, files = {}, history?) {
  for (const [name, content] of Object.entries(files))
    sandbox.write(`shop/${name}`, content, String(content).startsWith("#!") ? 0o755 : undefined);
  for (const [name, value] of Object.entries(sandbox.env)) vi.stubEnv(name, value);
  onTestFinished(() => vi.unstubAllEnvs());
  const scan = withSessions(checkFiles(sandbox.project), history, Date.now());
  if (scan.gaps.length > 0) throw new Error(scan.gaps.join("\n"));
  return scan;
}

export function findingsOf(check, sandbox, files = {}, history?) {
  return scanOf(sandbox, files, history).findings.filter((finding) => finding.check === check);
}
