import type { ReactNode } from "react";
import { promptOf } from "@/core/analysis/health/formats/prompt";
import { isFromHistory } from "@/core/analysis/health/wording";
import type { Finding } from "@/core/model/health";
import { CopyButton } from "../ui/copy-button";

/** Hands a finding from history to the user's own agent. */
export function CopyPrompt({ finding }: { finding: Finding }): ReactNode {
  return isFromHistory(finding) && <CopyButton text={() => promptOf(finding)} label="Copy as prompt" showsLabel />;
}
