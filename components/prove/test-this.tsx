"use client";

import { FlaskConical } from "lucide-react";
import { type ReactNode, useContext, useState } from "react";
import { Button } from "../ui/button";
import { AskProveContext } from "./asking";
import { ProveDialog, type Suspect } from "./prove-dialog";

export function TestThis({ className, ...suspect }: Suspect & { className: string }): ReactNode {
  const ask = useContext(AskProveContext);
  const [isOpen, setOpen] = useState(false);
  return (
    ask && (
      <>
        <Button onClick={() => setOpen(true)} className={`control h-6 text-xs ${className}`}>
          <FlaskConical size={12} />
          Test this
        </Button>
        {isOpen && <ProveDialog suspect={suspect} ask={ask} onClose={() => setOpen(false)} />}
      </>
    )
  );
}
