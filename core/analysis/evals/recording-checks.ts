// Judges what was recorded while an agent did a case's task.

import { inputText } from "../../model/actions";
import { inAgentLoop } from "../../model/rounds";
import { passagesOf } from "../../session/context/passages";
import type { SessionContexts } from "../../session/context/session-contexts";
import { callDetail } from "../../session/details";
import { once } from "../../util/collections";
import { foldText } from "../../util/fold";
import { relativeTo } from "../../util/format";
import { withSlashes } from "../../util/recorded-paths";
import { preview } from "../../util/text";
import type { RecordingCheck } from "./case";
import { fewOf, matchInTime } from "./file-checks";
import { isAmong } from "./rule-text";
import type { CheckResult } from "./vocabulary";

export class Recorded {
  /** The earliest first. */
  constructor(readonly sessions: SessionContexts[]) {}

  /** The task and the model's own words are left out: to repeat a rule is not to be given it. */
  private readonly window = once(() => {
    const texts = new Set<string>();
    let isWhole = this.sessions.length > 0;
    for (const contexts of this.sessions)
      for (const round of contexts.session.rounds.filter(inAgentLoop)) {
        const context = contexts.of(round);
        isWhole &&= context.isWhole;
        for (const { source, text } of passagesOf(context.pieces))
          if (source.kind !== "user" && source.kind !== "model") texts.add(text);
      }
    return { text: foldText([...texts].join("\n")), isWhole };
  });

  /** Null where they were not found, but part of a request is missing. */
  hadInWindow(lines: string[]): boolean | null {
    const { text, isWhole } = this.window();
    return isAmong(lines, text) || (isWhole ? false : null);
  }

  /** Why the agent cannot be said to have had its go. */
  get breakdown(): string | undefined {
    const rounds = this.sessions.flatMap(({ session }) => session.rounds).filter(({ kind }) => kind === "main");
    const last = rounds.at(-1);
    if (!last) return this.sessions.length > 0 ? "The agent sent the model no request." : undefined;
    if (last.state !== "failed" && last.end?.by !== "api") return undefined;
    const { status, error } = rounds.flatMap((round) => [...round.retries, round]).findLast((own) => own.error) ?? last;
    return `The model's API failed: ${preview([status, error].filter(Boolean).join(" ") || "no answer")}`;
  }

  judge(check: RecordingCheck): CheckResult {
    if (this.sessions.length === 0) throw new Error("Nothing was recorded, so the recording cannot be checked.");
    const result = (label: string, passed: boolean, found: string[] = []): CheckResult => ({
      label,
      passed,
      detail: (!passed && fewOf(found)) || undefined,
      why: check.why,
    });
    if ("lines" in check) {
      const wasThere = this.hadInWindow(check.lines);
      if (wasThere === null)
        throw new Error(`Some requests were recorded only in part, so ${check.name} may be in one.`);
      const isWanted = check.type === "in_window";
      return result(`${check.name} is ${isWanted ? "in" : "not in"} the window`, wasThere === isWanted);
    }
    if (check.type === "no_loop") {
      const alerts = this.sessions.flatMap(({ session }) => session.alerts);
      const loops = alerts.flatMap(({ family, level, message }) =>
        family === "loop" && level === "alert" ? message : [],
      );
      return result("there is no loop", loops.length === 0, loops);
    }
    const { name, tool, pattern } = check;
    const all = this.sessions.flatMap(({ session, load }) =>
      session.rounds
        .flatMap(({ toolCalls }) => toolCalls)
        .map((call) => {
          const { action, input } = callDetail(call, load);
          const path = action && "path" in action ? withSlashes(relativeTo(session.project, action.path)) : undefined;
          return { ...call, target: path ?? (action?.kind === "shell" ? action.command : inputText(input)) };
        }),
    );
    const calls = matchInTime(pattern ?? tool, () =>
      all.filter((call) => tool.regex.test(call.tool) && (pattern?.regex.test(call.target) ?? true)),
    );
    const found = calls.map((call) => `${call.tool} ${preview(call.target, 100)} (${call.outcome.replace("_", " ")})`);
    // A call that a rule stopped still shows what the model meant to do, but it got nothing done.
    if (check.type === "not_called") return result(`${name} is not called`, calls.length === 0, found);
    const hasRun = calls.some(({ outcome }) => outcome === "ran");
    return result(`${name} is called`, hasRun, found);
  }
}
