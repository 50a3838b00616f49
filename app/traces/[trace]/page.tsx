import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { traceWaterfall } from "@/db/queries/traces";
import { store } from "../../store";
import { Waterfall } from "../waterfall";

export default async function TracePage({ params }: { params: Promise<{ trace: string }> }): Promise<ReactNode> {
  const rows = traceWaterfall(store(), decodeURIComponent((await params).trace).toLowerCase());
  if (!rows[0]) notFound();
  return <Waterfall title={rows[0].name} back={{ href: "/traces", label: "Other traces" }} rows={rows} />;
}
