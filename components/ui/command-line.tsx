"use client";

import { createContext, type ReactNode, useContext } from "react";
import { typedAs } from "@/core/views/channels";
import { CopyButton } from "./copy-button";

const OwnCommand = createContext("reins");

/** `command` is what runs Reins in this user's terminal. */
export function OwnCommandProvider({ command, children }: { command: string; children: ReactNode }): ReactNode {
  return <OwnCommand.Provider value={command}>{children}</OwnCommand.Provider>;
}

export function CommandLine({ command }: { command: string }): ReactNode {
  const typed = typedAs(useContext(OwnCommand), command);
  return (
    <div className="flex items-center justify-between gap-3 rounded-md border bg-panel py-1 pr-1.5 pl-3 text-left text-ink">
      <code className="code">{typed}</code>
      <CopyButton text={typed} label="Copy the command" />
    </div>
  );
}
