// Each step of a trace as a span in the GenAI conventions, with what Reins knows besides. See docs/export.md.

import type { Alert } from "../../model/alerts";
import { inAgentLoop, type Round } from "../../model/rounds";
import type { Breach } from "../../model/rules";
import type { Session } from "../../model/session";
import { roundUsage } from "../../model/usage";
import {
  type Attributes,
  alertEvent,
  breachEvent,
  decisionAttributes,
  hookEvent,
  markEvent,
  providerOf,
  type Quote,
  refusalEvent,
  retryEvent,
  type SpanEvent,
  standingSources,
  under,
  usageAttributes,
} from "../../protocols/reins-spans/attributes";
import type { MaskedContexts } from "../../session/context/masked-contexts";
import { Prefixes } from "../../session/context/prefixes";
import { callDetail, roundDetail, turnDetail } from "../../session/details";
import { groupBy, once } from "../../util/collections";
import { boundedJson, cut, inputAttributes, outputMessages, textMessage } from "./content";
import type { PlannedSpan } from "./traces";

interface Body {
  name: string;
  attributes: Attributes;
  events?: SpanEvent[];
  /** The kind of error, where the step failed. */
  error?: string;
}

export type Span = Body & Pick<PlannedSpan, "id" | "parent" | "startedAt" | "endedAt"> & { isRequest: boolean };

export interface Exporting {
  /** All that a span says is read through this. */
  contexts: MaskedContexts;
  withContent: boolean;
  /** The stores that the session has passed through, ending with this one. */
  stores: string[];
  /** The rounds that count in another session, such as the one that this was forked from. */
  copied: Set<string>;
  /** It is called once, and only if a span is sent. Undefined where the session cannot be judged. */
  judge(): Breach[] | undefined;
}

type StepOf<Kind extends PlannedSpan["of"]> = Extract<PlannedSpan, { of: Kind }>;

function distinct(names: string[]): string[] | undefined {
  return names.length > 0 ? [...new Set(names)] : undefined;
}

export class SessionSpans {
  private readonly session: Session;
  private readonly alerts: Map<string, Alert[]>;
  private readonly quote: Quote;
  private readonly prefixes: Prefixes;
  private readonly roundsByTurn = once(() => groupBy(this.session.rounds, ({ turn }) => turn ?? null));
  private readonly calls = once(() =>
    groupBy(
      this.session.rounds.flatMap(({ toolCalls }) => toolCalls),
      ({ id }) => id,
    ),
  );
  /** The first round of each thread's loop in each turn. */
  private readonly openings = once(() => {
    const loops = groupBy(this.session.rounds.filter(inAgentLoop), ({ thread, turn }) => `${thread}\0${turn}`);
    return new Set(Array.from(loops.values(), ([first]) => first));
  });
  private readonly breaches = once(() => {
    const { judge, contexts, copied } = this.exporting;
    const own = judge()?.filter(({ round }) => !copied.has(round));
    return own && groupBy(contexts.masker.maskData(own), ({ round }) => round);
  });

  constructor(private readonly exporting: Exporting) {
    this.session = exporting.contexts.session;
    this.prefixes = new Prefixes(exporting.contexts);
    this.alerts = groupBy(this.session.alerts, (alert) => alert.round);
    this.quote = (text) => (exporting.withContent && text ? cut(text) : undefined);
  }

  of(step: PlannedSpan): Span {
    const { id, harness, version, project, title } = this.session;
    const body = this.bodyOf(step);
    const attributes = {
      "gen_ai.conversation.id": id,
      "session.id": id,
      "error.type": body.error,
      ...body.attributes,
      "reins.span": step.of,
      "reins.stores": this.exporting.stores,
      "reins.harness": harness,
      ...(step.of === "turn" &&
        under("reins.session", {
          version: version ?? undefined,
          project: project ?? undefined,
          title: this.quote(title),
        })),
    };
    const { parent, startedAt, endedAt } = step;
    return { ...body, attributes, id: step.id, parent, startedAt, endedAt, isRequest: step.of === "round" };
  }

  private bodyOf(step: PlannedSpan): Body {
    switch (step.of) {
      case "turn":
        return this.turn(step);
      case "thread":
        return this.thread(step);
      case "round":
        return this.round(step);
      case "call":
        return this.call(step);
    }
  }

  /** It has no usage of its own, as backends add up that of all spans. */
  private agent(name: string, rounds: Round[], prompt: () => string, own: Attributes): Body {
    const { withContent, contexts } = this.exporting;
    const last = rounds.findLast(inAgentLoop);
    const answer = withContent && last ? roundDetail(last, contexts.load).output : [];
    const asked = withContent ? prompt() : "";
    const said = answer.flatMap(({ type, text }) => (type === "text" ? text : [])).join("\n");
    return {
      name: `invoke_agent ${name}`,
      error: last?.state === "failed" ? "api_error" : undefined,
      attributes: {
        "gen_ai.operation.name": "invoke_agent",
        "gen_ai.agent.name": name,
        "gen_ai.provider.name": providerOf(last?.model ?? this.session.model),
        "gen_ai.input.messages": textMessage("user", asked),
        "gen_ai.output.messages": textMessage("assistant", said),
        // Backends list a trace by these, or else by the JSON above.
        "input.value": this.quote(asked),
        "output.value": this.quote(said),
        ...under("reins.end", decisionAttributes(last?.end, this.quote)),
        ...own,
      },
    };
  }

  private turn({ turn, rounds, startedAt }: StepOf<"turn">): Body {
    const { quote, session } = this;
    const all = this.roundsByTurn().get(turn?.id ?? null) ?? [];
    const denied = all.flatMap((round) => round.toolCalls).filter(({ outcome }) => outcome === "denied");
    const prompt = (): string => (turn ? turnDetail(turn, this.exporting.contexts.load).prompt : "");
    const body = this.agent(session.harness, rounds, prompt, {
      ...under(
        "reins.turn",
        turn && {
          id: turn.id,
          origin: turn.origin,
          from: quote(turn.from),
          rewound: turn.rewound,
          started_at: turn.startedAt,
        },
      ),
      ...under("reins.turn.end", decisionAttributes(turn?.end, quote)),
      ...under("reins.start", decisionAttributes(turn?.start, quote)),
      "reins.denied_calls": denied.length,
      "reins.alerts": this.alertKinds(all),
      "reins.breaches": this.breachesOf(all)?.length,
    });
    const hooks = turn?.hooks.map((run) => hookEvent(run, startedAt, quote)) ?? [];
    return { ...body, events: [...hooks, ...(turn?.marks.map((mark) => markEvent(mark, startedAt, quote)) ?? [])] };
  }

  private thread({ thread, rounds }: StepOf<"thread">): Body {
    const prompt = (): string => {
      const call = this.calls().get(thread.parentCall ?? "")?.[0];
      const action = call && callDetail(call, this.exporting.contexts.load).action;
      return action?.kind === "delegate" ? action.prompt : "";
    };
    return this.agent(thread.agent ?? "subagent", rounds, prompt, {
      ...under("reins.thread", {
        id: thread.id,
        agent: thread.agent,
        role: thread.role,
        phase: this.quote(thread.phase),
        parent_call: thread.parentCall,
        description: this.quote(thread.description),
      }),
      ...under("reins.start", decisionAttributes(thread.start, this.quote)),
    });
  }

  private round({ round, startedAt, endedAt }: StepOf<"round">): Body {
    const { quote } = this;
    const { contexts, withContent, copied } = this.exporting;
    const { id, kind, purpose, fidelity, state, status, model, stopReason } = round;
    const { news, system, standing } = this.prefixes.take(round);
    const isCopied = copied.has(id);
    const isBilled = !isCopied && [round, ...round.retries].some(({ usage }) => usage);
    const isOpening = !inAgentLoop(round) || this.openings().has(round);
    return {
      name: model ? `chat ${model}` : "chat",
      error: state === "failed" ? String(status !== undefined && status >= 400 ? status : "api_error") : undefined,
      attributes: {
        "gen_ai.operation.name": "chat",
        "gen_ai.provider.name": providerOf(model),
        "gen_ai.request.model": model,
        "gen_ai.response.model": state === "answered" ? model : undefined,
        "gen_ai.response.id": id,
        "gen_ai.response.finish_reasons": stopReason && [stopReason],
        ...usageAttributes(isBilled ? roundUsage(round) : undefined),
        ...(withContent && inputAttributes(news, isOpening ? system : [])),
        "gen_ai.output.messages": withContent ? outputMessages(round, roundDetail(round, contexts.load)) : undefined,
        ...placeOf(round),
        ...under("reins.round", {
          ...{ kind, purpose, fidelity, state, status },
          position: contexts.position(round),
          duration_ms: round.durationMs,
          cost_usd: isCopied ? undefined : (round.cost ?? undefined),
          cost_estimated: round.estimated,
          undercounted: round.undercounted,
          copied: isCopied || undefined,
          error: quote(round.error),
        }),
        ...under("reins.start", decisionAttributes(round.start, quote)),
        ...under("reins.end", decisionAttributes(round.end, quote)),
        ...under("reins.window", round.window),
        "reins.sources": standingSources(standing, quote),
        "reins.alerts": this.alertKinds([round]),
      },
      events: [
        ...round.retries.map((retry) =>
          retryEvent(isCopied ? { ...retry, usage: undefined } : retry, startedAt, quote),
        ),
        ...round.hooks.map((run) => hookEvent(run, run.leads ? startedAt : endedAt, quote)),
        ...round.marks.map((mark) => markEvent(mark, endedAt, quote)),
        ...(this.alerts.get(id) ?? []).map((alert) => alertEvent(alert, quote)),
        ...(this.breachesOf([round]) ?? []).map((breach) => breachEvent(breach, endedAt, quote)),
      ],
    };
  }

  private call({ call, round, endedAt }: StepOf<"call">): Body {
    const { id, tool, outcome, failed, check, parent } = call;
    const detail = this.exporting.withContent ? callDetail(call, this.exporting.contexts.load) : undefined;
    const isStopped = outcome === "denied" || outcome === "invalid";
    return {
      name: `execute_tool ${tool}`,
      error: failed ? "tool_error" : isStopped ? outcome : undefined,
      events: isStopped ? [refusalEvent(call, endedAt)] : [],
      attributes: {
        "gen_ai.operation.name": "execute_tool",
        "gen_ai.tool.name": tool,
        "gen_ai.tool.type": "function",
        "gen_ai.tool.call.id": id,
        "gen_ai.tool.call.arguments": detail?.input == null ? undefined : boundedJson(detail.input),
        "gen_ai.tool.call.result": this.quote(detail?.result),
        ...placeOf(round),
        ...under("reins.call", {
          ...{ outcome, failed, check, parent },
          position: round.toolCalls.indexOf(call),
          target: this.quote(call.target),
          duration_ms: call.durationMs,
          waited_ms: call.waitedMs,
          held_ms: call.heldMs,
        }),
        ...under("reins.decision", decisionAttributes(call.decision, this.quote)),
      },
    };
  }

  private breachesOf(rounds: Round[]): Breach[] | undefined {
    const byRound = this.breaches();
    return byRound && rounds.flatMap(({ id }) => byRound.get(id) ?? []);
  }

  private alertKinds(rounds: Round[]): string[] | undefined {
    return distinct(rounds.flatMap(({ id }) => this.alerts.get(id) ?? []).map(({ kind }) => kind));
  }
}

function placeOf({ id, turn, thread }: Round): Attributes {
  return { "reins.round.id": id, "reins.turn.id": turn, "reins.thread.id": thread };
}
