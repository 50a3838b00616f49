// What became of one file over all the calls that changed it.

import { isNewFile } from "../../model/actions";
import type { LoadFact } from "../../model/facts";
import type { FileOutcome } from "../../model/outcome";
import { callDetail } from "../../session/details";
import type { TouchedFile } from "../../session/work/files";
import { countLines, Overlay } from "./net-diff";

export function fileOutcome({ path, isOutside, touches }: TouchedFile, load: LoadFact): FileOutcome {
  const overlays = [new Overlay()];
  const lay = (change: (overlay: Overlay) => boolean): void => {
    if (overlays.slice(-1).some(change)) return;
    const fresh = new Overlay();
    isPartial ||= !change(fresh);
    overlays.push(fresh);
  };
  let [isNew, isPartial, isDeleted] = [false, false, false];
  for (const [index, { call, written, removes }] of touches.entries()) {
    const { rewrittenInput, input, patch: patchRef } = call.refs;
    const { action, patch } = callDetail({ ...call, refs: { input: rewrittenInput ?? input, patch: patchRef } }, load);
    const creates = patch ? isNewFile(patch) : action?.kind === "write" && action.creates === true;
    isNew ||= creates && index === 0;
    const edits = action?.kind === "edit" ? action.edits.filter((own) => (own.path ?? action.path) === written) : [];
    // A patch of several files adds one with an edit that replaces nothing, and deletes one with an empty edit.
    const whole = !patch && edits.length === 1 && edits[0]?.path && edits[0].before === "" ? edits[0].after : undefined;
    isNew ||= Boolean(whole) && index === 0;
    isDeleted = removes || whole === "";
    if (isDeleted) overlays.splice(0, overlays.length, new Overlay());
    else if (whole && index === 0) lay((overlay) => overlay.write(whole, true));
    else if (patch && !creates) lay((overlay) => overlay.patch(patch));
    else if (action?.kind === "write") lay((overlay) => overlay.write(action.content, creates));
    else if (action?.kind !== "edit") isPartial = true;
    else
      for (const edit of edits) {
        // The call's input does not tell how many occurrences there were.
        isPartial ||= edit.everywhere === true && !isNew;
        lay((overlay) => overlay.edit(edit));
      }
  }
  const diff = isDeleted ? [] : overlays.map((overlay) => overlay.part()).filter(({ hunks }) => hunks.length > 0);
  return {
    path,
    isOutside: isOutside || undefined,
    state: isDeleted ? "deleted" : isNew ? "new" : "changed",
    ...countLines(diff),
    isPartial: isPartial || diff.some(({ lacksBefore }) => lacksBefore) || undefined,
    rounds: [...new Set(touches.map(({ round }) => round.id))],
    diff,
  };
}
