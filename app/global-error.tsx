"use client";

import type { ComponentProps, ReactNode } from "react";
import PageError from "./error";
import "./globals.css";

/** The frame reads the database too, and this stands in for it where that fails. */
export default function FrameError(props: ComponentProps<typeof PageError>): ReactNode {
  return (
    <html lang="en">
      <body className="flex h-dvh flex-col bg-page font-sans text-[13px] text-ink antialiased">
        <title>Reins</title>
        <PageError {...props} />
      </body>
    </html>
  );
}
