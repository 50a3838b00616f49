import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { traceWaterfall } from "@/db/queries/traces";
import { currentRevision } from "@/db/store/counters";
import { store } from "../../store";
import { Waterfall } from "../waterfall";

export default async function TracePage({ params }: { params: Promise<{ trace: string }> }): Promise<ReactNode> {
  const revision = currentRevision(store());
  const rows = traceWaterfall(store(), decodeURIComponent((await params).trace).toLowerCase());
  if (!rows[0]) notFound();
  return (
    <Waterfall revision={revision} title={rows[0].name} back={{ href: "/traces", label: "Other traces" }} rows={rows} />
  );
}
