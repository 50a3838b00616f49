import type { ComponentProps, ReactNode } from "react";

/** It submits no form, and looks like a control unless it is given other classes. */
export function Button({ className = "control", ...props }: ComponentProps<"button">): ReactNode {
  return <button type="button" className={className} {...props} />;
}
