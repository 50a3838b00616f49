import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, realpathSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { DashboardReport } from "../../dashboard/start";
import { builtFile } from "../../system/built-file";

export interface DemoOptions {
  port: number;
  /** The address of the user's own dashboard, if that is running. */
  ownDashboard?: string;
}

export interface Demo {
  /** With its token. */
  link: string;
  ended: Promise<unknown>;
  /** Resolves once its folder is gone. */
  close(): Promise<unknown>;
}

/** No key and no address of a provider is among these. */
const INHERITED = ["PATH", "TZ", "LANG", "SystemRoot", "ComSpec", "PATHEXT"];

/** The demo is a process with a home folder of its own, so nothing in it can find the user's files. It ends with this one. */
export async function startDemo({ port, ownDashboard = "" }: DemoOptions): Promise<Demo> {
  const home = realpathSync.native(mkdtempSync(join(tmpdir(), "reins-demo-")));
  // Next.js would try to bundle the script that a `fork` names.
  const child = spawn(process.execPath, [builtFile("demo.js"), home, String(port)], {
    env: {
      ...Object.fromEntries(INHERITED.map((name) => [name, process.env[name]])),
      NODE_ENV: "production",
      HOME: home,
      USERPROFILE: home,
      REINS_HOME: join(home, ".reins"),
      REINS_MANAGED_SETTINGS_DIR: join(home, ".managed"),
      REINS_DEMO: ownDashboard,
    },
    stdio: ["ignore", "ignore", "inherit", "ipc"],
    // It has to outlive a Ctrl-C for long enough to remove its folder.
    detached: true,
  });
  const ended = once(child, "exit");
  const close = (): Promise<unknown> => {
    if (child.connected) child.disconnect();
    return ended;
  };
  const report = await new Promise<DashboardReport>((resolve, reject) => {
    child.once("message", resolve);
    ended.then(([code]) => resolve({ error: `The demo stopped with code ${code}.` }), reject);
  });
  if ("url" in report) return { link: report.url, ended, close };
  await close();
  throw new Error(report.error);
}
