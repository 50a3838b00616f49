import { AtSign, EyeOff, Fingerprint, House, ImageOff, KeyRound, LockKeyhole, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { countOf, type ExportReport } from "@/core/sharing/files/vocabulary";
import type { MaskedKind } from "@/core/util/secrets/vocabulary";

const KINDS: Record<MaskedKind, [icon: LucideIcon, fate: string]> = {
  secret: [KeyRound, "MASKED_SECRET_1"],
  email: [AtSign, "MASKED_EMAIL_1"],
  id: [Fingerprint, "MASKED_ID_1"],
  home: [House, "/home/USER"],
  text: [EyeOff, "MASKED_TEXT_1"],
  image: [ImageOff, "left out"],
  opaque: [LockKeyhole, "left out"],
};

export function MaskingReport({ masked }: { masked: NonNullable<ExportReport["masked"]> }): ReactNode {
  if (masked.length === 0) return <p className="px-3 py-2 text-soft">Nothing to mask was found.</p>;
  return (
    <ul aria-label="What will be masked" className="divide-y">
      {masked.map((one) => {
        const [Icon, fate] = KINDS[one.kind];
        return (
          <li key={one.kind} className="flex items-baseline gap-2 px-3 py-1.5">
            <Icon size={14} className="shrink-0 translate-y-0.5 text-faint" />
            <span className="shrink-0 font-medium">{countOf(one)}</span>
            <span className="min-w-0 flex-1 text-faint text-xs wrap-anywhere">{one.clues.join(", ")}</span>
            <span className="shrink-0 font-mono text-soft text-xs">{fate}</span>
          </li>
        );
      })}
    </ul>
  );
}
