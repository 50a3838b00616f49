"use client";

import { Check, Copy, X } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { Button } from "./button";

const SHOWN_MS = 1500;
const ICONS = {
  ready: <Copy size={13} />,
  copied: <Check size={13} className="text-good" />,
  refused: <X size={13} className="text-bad" />,
};

interface CopyProps {
  /** A function, where making the text takes work. */
  text: string | (() => string);
  label: string;
  /** As a button with words, not only an icon. */
  showsLabel?: boolean;
  className?: string;
}

export function CopyButton({ text, label, showsLabel, className = "" }: CopyProps): ReactNode {
  const [state, setState] = useState<keyof typeof ICONS>("ready");
  useEffect(() => {
    const timer = state === "ready" ? undefined : setTimeout(() => setState("ready"), SHOWN_MS);
    return () => clearTimeout(timer);
  }, [state]);
  const copy = (): Promise<void> =>
    navigator.clipboard.writeText(typeof text === "string" ? text : text()).then(
      () => setState("copied"),
      () => setState("refused"),
    );
  const title = { ready: label, copied: "Copied", refused: "The browser did not allow the copy" }[state];
  if (showsLabel)
    return (
      <Button onClick={copy} title={state === "ready" ? undefined : title}>
        {ICONS[state]} {label}
      </Button>
    );
  return (
    <Button
      onClick={copy}
      aria-label={title}
      title={title}
      className={`grid size-6 shrink-0 place-items-center rounded-md text-faint hover:text-ink ${className}`}
    >
      {ICONS[state]}
    </Button>
  );
}

/** Its button shows while the pointer is over it, or once the keyboard reaches it. */
export function Copyable({
  text,
  label = "Copy",
  corner = "-top-0.5 -right-1.5",
  children,
}: Pick<CopyProps, "text"> & { label?: string; corner?: string; children: ReactNode }): ReactNode {
  return (
    <div className="copyable relative min-w-0 flex-1">
      {children}
      <CopyButton text={text} label={label} className={`absolute border bg-page opacity-0 ${corner}`} />
    </div>
  );
}
