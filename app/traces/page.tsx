import type { Metadata } from "next";
import type { ReactNode } from "react";
import { TraceList } from "@/components/traces/trace-list";
import { looseTraces } from "@/db/traces";
import { store } from "../store";

export const metadata: Metadata = { title: "Other traces" };

const SHOWN = 500;

export default function TracesPage(): ReactNode {
  const traces = looseTraces(store(), SHOWN);
  return <TraceList traces={traces} hasMore={traces.length === SHOWN} />;
}
