import { factsOf } from "../../../model/facts";
import type { Detector } from "../../../model/interfaces/detector";
import { MAIN_THREAD } from "../../../model/session";

export const bareSystemPrompt: Detector<never> = {
  family: "pitfall",
  kind: "bare-system-prompt",
  title: "Bare system prompt",
  description: "A program ran on its SDK's minimal system prompt. That may be meant, so this is only a note.",
  thresholds: {},
  detect({ session, facts }) {
    const told = factsOf(facts, "session").find(({ barePrompt, thread }) => barePrompt && thread === MAIN_THREAD);
    const rounds = session.rounds.filter(({ kind }) => kind === "main");
    const first = rounds.find((round) => round.startedAt + (round.durationMs ?? 0) >= (told?.at ?? 0)) ?? rounds.at(-1);
    if (!told?.barePrompt || !first) return [];
    const { name, advice } = told.barePrompt;
    const message = `This program ran on ${name}.`;
    return [{ key: "", level: "note", message, advice, round: first.id, rounds: [first.id], evidence: [] }];
  },
};
