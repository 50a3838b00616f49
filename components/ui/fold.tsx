import { ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button } from "./button";

interface FoldProps {
  head: ReactNode;
  startsOpen?: boolean;
  /** Called only while it is open, as there may be thousands of folds. */
  children(): ReactNode;
}

export function Fold({ head, startsOpen = false, children }: FoldProps): ReactNode {
  const [isOpen, setOpen] = useState(startsOpen);
  return (
    <div>
      <Button
        aria-expanded={isOpen}
        onClick={() => setOpen(!isOpen)}
        className="flex w-full items-center gap-2 px-2.5 py-1.5 text-left hover:bg-hover"
      >
        <ChevronRight size={13} className={`shrink-0 text-faint ${isOpen ? "rotate-90" : ""}`} />
        {head}
      </Button>
      {isOpen && children()}
    </div>
  );
}
