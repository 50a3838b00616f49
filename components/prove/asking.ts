import { createContext } from "react";
import type { ProveAnswer, ProveRequest } from "@/core/analysis/prove/vocabulary";

/** Gives each answer as it comes. Aborting also stops an experiment. */
export type AskProve = (request: ProveRequest, hear: (answer: ProveAnswer) => void, signal?: AbortSignal) => void;

export const AskProveContext = createContext<AskProve | undefined>(undefined);
