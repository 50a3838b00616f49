import { ArrowLeftRight, FileText, type LucideIcon, MonitorPlay, Package } from "lucide-react";
import type { ReactNode } from "react";
import { EXTENSIONS, FORMAT_NAMES, type Format } from "@/core/sharing/files/vocabulary";

const FORMATS: Record<Format, [icon: LucideIcon, name: string, use: string]> = {
  html: [MonitorPlay, "Page", "This replay as one file. It opens in a browser, offline."],
  markdown: [FileText, "Report", "Prompts, calls, results and alerts, for a bug report."],
  har: [ArrowLeftRight, "Traffic", "The HTTP requests and responses, for developer tools."],
  bundle: [Package, "Bundle", "All the evidence, for reins import on another machine."],
};

interface Props {
  format: Format;
  hasTraffic: boolean;
  onPick(format: Format): void;
}

export function FormatPicker({ format, hasTraffic, onPick }: Props): ReactNode {
  return (
    <div role="radiogroup" aria-label="Format" className="grid grid-cols-2 gap-2">
      {FORMAT_NAMES.map((one) => {
        const [Icon, name, use] = FORMATS[one];
        const isOff = one === "har" && !hasTraffic;
        return (
          <label
            key={one}
            className="relative flex cursor-pointer gap-2.5 rounded-lg border p-3 outline-accent hover:bg-hover has-disabled:pointer-events-none has-checked:border-accent has-disabled:border-dashed has-checked:bg-selected has-disabled:text-faint has-focus-visible:outline-1"
          >
            <input
              type="radio"
              name="format"
              checked={one === format}
              disabled={isOff}
              onChange={() => onPick(one)}
              className="absolute inset-0 size-full cursor-pointer opacity-0"
            />
            <Icon size={18} className={`mt-0.5 shrink-0 ${one === format ? "text-accent" : "text-faint"}`} />
            <span>
              <span className="font-medium">{name}</span>{" "}
              <span className="font-mono text-faint text-xs">{EXTENSIONS[one][0]}</span>
              <span className={`block text-xs ${isOff ? "" : "text-soft"}`}>
                {isOff ? "This session did not pass the proxy, so it has none." : use}
              </span>
            </span>
          </label>
        );
      })}
    </div>
  );
}
