import { blame as findAuthors } from "../../collector/actions/blame";
import { dashboardLink, dashboardToken } from "../../collector/dashboard/access";
import { reinsHome } from "../../collector/system/home";
import { DEFAULT_ADDRESSES, runningServer } from "../../collector/system/running-server";
import type { Author } from "../../core/analysis/blame/vocabulary";
import { sessionPath } from "../../core/model/paths";
import { openCaughtUp } from "../input/reading";
import { blameLines } from "../output/blame-text";
import { type JsonOption, print, printJson } from "../output/terminal";

export async function blame(asked: string, { json }: JsonOption): Promise<void> {
  const found = findAuthors(await openCaughtUp(), process.cwd(), asked);
  if ("problem" in found) throw new Error(found.problem);
  if (json) return printJson(found);
  const { dashboard } = runningServer(reinsHome()) ?? DEFAULT_ADDRESSES;
  const linkOf = ({ session, round }: Author): string => {
    const path = sessionPath(session, { round });
    // What is piped may end in a file, or before a model.
    return process.stdout.isTTY ? dashboardLink(dashboard, dashboardToken(reinsHome()), path) : dashboard + path;
  };
  print(blameLines(found, linkOf));
}
