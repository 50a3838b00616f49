import type { ReactNode } from "react";
import type { ToolCall } from "@/core/model/calls";
import { brokenDenial } from "@/core/model/calls";
import { modNotes } from "@/core/model/describe";
import { Badge } from "../ui/status";

/** What a mod did to a call, which its input and result alone would hide. */
export function ModBadges({ call }: { call: ToolCall }): ReactNode {
  const denial = brokenDenial(call);
  const notes = modNotes(call);
  return (
    <>
      {notes.length > 0 && (
        <span title={notes.join(", ")} className="flex shrink-0">
          <Badge tone="quiet">
            {call.madeBy ? "made by a mod" : call.inputBy ? "mod changed the input" : "mod gave the result"}
          </Badge>
        </span>
      )}
      {denial && (
        <span title={`It ran in spite of ${denial.rule}`} className="flex shrink-0">
          <Badge tone="warn">over a deny rule</Badge>
        </span>
      )}
    </>
  );
}
