"use client";

import { Check, Copy } from "lucide-react";
import { type ReactNode, useState } from "react";

export function CopyButton({ text, label }: { text: string; label: string }): ReactNode {
  const [copied, setCopied] = useState<string>();
  const copy = (): Promise<void> => navigator.clipboard.writeText(text).then(() => setCopied(text));
  return (
    <button
      type="button"
      onClick={copy}
      onBlur={() => setCopied(undefined)}
      aria-label={label}
      title={label}
      className="shrink-0 text-faint hover:text-ink"
    >
      {copied === text ? <Check size={13} className="text-good" /> : <Copy size={13} />}
    </button>
  );
}
