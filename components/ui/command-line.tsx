import type { ReactNode } from "react";
import { CopyButton } from "./copy-button";

export function CommandLine({ command }: { command: string }): ReactNode {
  return (
    <div className="flex items-center justify-between gap-3 rounded-md border bg-panel py-1 pr-1.5 pl-3 text-left text-ink">
      <code className="code">{command}</code>
      <CopyButton text={command} label="Copy the command" />
    </div>
  );
}
