import { CloudOff, type LucideIcon, RotateCw } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "./button";

interface PlaceholderProps {
  title: string;
  icon?: LucideIcon;
  /** It is all that the page has. */
  isPage?: boolean;
  children?: ReactNode;
}

export function Placeholder({ title, icon: Icon, isPage, children }: PlaceholderProps): ReactNode {
  const Frame = isPage ? "main" : "div";
  const Title = isPage ? "h1" : "p";
  return (
    <Frame className="m-auto w-full max-w-md space-y-2 px-6 py-16 text-center wrap-anywhere">
      {Icon && (
        <span className="mx-auto mb-3 grid size-11 place-items-center rounded-xl border bg-panel text-faint">
          <Icon size={20} strokeWidth={1.75} />
        </span>
      )}
      <Title className="font-medium text-sm">{title}</Title>
      {children && <div className="space-y-3 text-soft">{children}</div>}
    </Frame>
  );
}

interface FailedProps extends Pick<PlaceholderProps, "title" | "isPage"> {
  reason: string;
  onRetry(): void;
}

export function Failed({ reason, onRetry, ...heading }: FailedProps): ReactNode {
  return (
    <Placeholder {...heading} icon={CloudOff}>
      <p role="alert">{reason}</p>
      <Button onClick={onRetry}>
        <RotateCw size={13} /> Try again
      </Button>
    </Placeholder>
  );
}

const WIDTHS = [45, 90, 75, 82, 30];

/** It shows only after a moment, so that a quick answer does not make it flash. */
export function Loading({ className = "p-4" }: { className?: string }): ReactNode {
  return (
    <div role="status" aria-label="Loading" className={`appears-late ${className}`}>
      <div className="space-y-3 motion-safe:animate-pulse">
        {WIDTHS.map((width) => (
          <div key={width} className="h-3 rounded bg-line/70" style={{ width: `${width}%` }} />
        ))}
      </div>
    </div>
  );
}
