import { once } from "node:events";
import { startDemo } from "../../collector/actions/demo/start";
import { reinsHome } from "../../collector/system/home";
import { runningServer } from "../../collector/system/running-server";
import { openBrowser } from "../output/browser";
import { type JsonOption, printJson, tell } from "../output/terminal";

interface DemoOptions extends JsonOption {
  port: number;
  open: boolean;
}

export async function demo({ port, open, json }: DemoOptions): Promise<void> {
  if (!json) tell("Playing the scripted sessions…");
  const { link, ended, close } = await startDemo({ port, ownDashboard: runningServer(reinsHome())?.dashboard });
  // Until now a signal ends this process at once, and the demo tidies up after it.
  const stopped = Promise.race(["SIGINT", "SIGTERM", "SIGHUP"].map((signal) => once(process, signal)));
  if (json) printJson({ dashboard: link });
  else {
    tell(`Demo  ${link}`);
    tell("Ctrl-C stops it and removes its sessions. To see your own, run: reins");
  }
  if (open) openBrowser(link);
  await Promise.race([stopped, ended]);
  await close();
}
