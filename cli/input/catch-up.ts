import { takeLeftOver } from "../../collector/recorder/left-over";
import { sweep } from "../../collector/recorder/sweep";
import { placeSessions } from "../../collector/transcripts/repositories";
import { catchUp, indexSteps } from "../../db/derive";
import { trim } from "../../db/prune/room";
import { loadConfig } from "../../db/store/config";
import { homeOf, type Store } from "../../db/store/connection";
import { explainFault } from "../../db/store/disk";
import { ProgressLine } from "../output/progress";
import { tell } from "../output/terminal";

/** `isOutstanding` in reading.ts must know of each of these steps. */
export function doOutstanding(store: Store, search: boolean): void {
  const progress = new ProgressLine();
  try {
    const leftOver = Array.from(takeLeftOver(store, homeOf(store), tell));
    catchUp(store, progress.showDeriving);
    if (placeSessions(store)) catchUp(store);
    // They may have shown that earlier records are of an excluded project.
    if (leftOver.length > 0) sweep(store);
    if (search) {
      for (const step of indexSteps(store)) progress.showDeriving(step);
      trim(store);
    }
    progress.clear();
  } catch (error) {
    progress.clear();
    tell(`The latest records are not included: ${explainFault(homeOf(store), error)}`);
  }
  const { problem } = loadConfig(store);
  if (problem) tell(problem);
}
