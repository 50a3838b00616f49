// Turns: the same prompt reaches Reins on up to four channels, under a different id or none.

import type { Channel } from "../../model/channels";
import { opensTurn, type Prompt } from "../../model/claims";
import { UNKNOWN_DECISION } from "../../model/decisions";
import { type FactOf, factsOf, timeOf } from "../../model/facts";
import { isAutomatic, MAIN_THREAD, type Turn } from "../../model/session";
import { append, indexAtTime, once } from "../../util/collections";
import { digest } from "../../util/digest";
import { mostTrusted, type Placed } from "../order";
import type { Draft } from "./drafts";

export interface TurnDraft {
  turn: Turn;
  promptId?: string;
  channels: Set<Channel>;
  facts: Placed<FactOf<"prompt">>[];
}

/** By entry of the log. */
interface Chain {
  parents: Map<string | undefined, string | undefined>;
  openers: Map<string | undefined, TurnDraft | undefined>;
}

export class Turns {
  readonly list: TurnDraft[] = [];
  private readonly byPromptId = new Map<string | undefined, TurnDraft[]>();
  private readonly byText = new Map<string, TurnDraft[]>();
  /** The turns whose prompt was seen in a request. */
  private readonly carried = new Set<Turn>();

  private readonly chain: () => Chain;

  constructor(facts: Placed[], drafts: Draft[]) {
    this.chain = once(() => ({
      parents: new Map(factsOf(facts, "entry").map(({ entry, parent }) => [entry, parent])),
      openers: new Map(this.list.flatMap((own) => own.facts.flatMap(({ entry }) => (entry ? [[entry, own]] : [])))),
    }));
    const prompts = factsOf(facts, "prompt").filter(({ thread }) => thread === MAIN_THREAD);
    // A prompt typed during a turn joins that turn, though hooks and telemetry report it like any other.
    const steers = new Set(prompts.flatMap(({ midTurn, prompt }) => (midTurn ? prompt.preview : [])));
    for (const fact of prompts.filter(opensTurn)) {
      const twin = fact.channel === "transcript" ? undefined : this.twinOf(fact, fact.prompt);
      if (!twin && fact.channel !== "transcript" && steers.has(fact.prompt.preview)) continue;
      this.join(twin ?? this.open(fact, fact.prompt), fact, fact.prompt).facts.push(fact);
    }
    for (const draft of drafts) this.openForRequest(draft);
    this.list.sort((a, b) => a.turn.startedAt - b.turn.startedAt);
    this.placeInGit(
      factsOf(facts, "session").filter(({ thread, branch, head }) => thread === MAIN_THREAD && (branch || head)),
    );
  }

  has({ preview }: Prompt): boolean {
    return this.byText.has(preview);
  }

  /** The further prompts of turns of which no channel shows what the model got. A person may have taken them back. */
  unconfirmed(): Placed<FactOf<"prompt">>[] {
    return this.list.flatMap(({ turn, channels, facts }) => {
      if (channels.has("transcript") || this.carried.has(turn)) return [];
      return mostTrusted(facts).filter(
        ({ prompt }) => !isAutomatic(prompt) && !["", turn.prompt].includes(prompt.preview) && !this.has(prompt),
      );
    });
  }

  /**
   * The turn that something belongs to. The transcript's prompt ids are not used, as a fork rewrites them. A host may
   * run a command while a turn goes on, and the chain of that turn's entries then passes the command by.
   */
  of(promptId: string | undefined, at: number, entry?: string): TurnDraft | undefined {
    const named = promptId === undefined ? undefined : this.byPromptId.get(promptId);
    if (named) return named.findLast(({ turn }) => turn.startedAt <= at) ?? named[0];
    const latest = this.list[indexAtTime(this.list, at, ({ turn }) => turn.startedAt)];
    return (entry && latest?.turn.origin === "command" && this.openerOf(entry)) || latest;
  }

  /** The turn whose prompt is the nearest above an entry. */
  private openerOf(entry: string): TurnDraft | undefined {
    const { parents, openers } = this.chain();
    const path = new Set<string>();
    let next: string | undefined = entry;
    for (; next !== undefined && !openers.has(next) && !path.has(next); next = parents.get(next)) path.add(next);
    const found = openers.get(next);
    for (const passed of path) openers.set(passed, found);
    return found;
  }

  /** A branch lasts until another is named. A commit holds only for the next turn, which may well move on from it. */
  private placeInGit(reports: FactOf<"session">[]): void {
    const inTime = reports.toSorted((a, b) => timeOf(a) - timeOf(b));
    let before: FactOf<"session"> | undefined;
    for (const { turn } of this.list) {
      const latest = inTime[Math.max(0, indexAtTime(inTime, turn.startedAt, timeOf))];
      Object.assign(turn, { branch: latest?.branch, head: latest === before ? undefined : latest?.head });
      before = latest;
    }
  }

  private twinOf({ promptId, channel }: Placed, prompt: Prompt): TurnDraft | undefined {
    const named = promptId === undefined ? [] : (this.byPromptId.get(promptId) ?? []);
    const alike = this.byText.get(prompt.preview) ?? [];
    // Another agent's message goes by the id of the last prompt before it.
    if (prompt.origin === "agent") return alike.find((other) => !other.channels.has(channel));
    return (
      named.findLast(({ turn }) => turn.prompt === prompt.preview) ??
      named.at(-1) ??
      alike.find((other) => !other.channels.has(channel) && !(other.promptId && promptId))
    );
  }

  private open(fact: Placed, prompt: Prompt): TurnDraft {
    const end = fact.type === "prompt" ? fact.end : undefined;
    const isFirstOfId = fact.promptId !== undefined && !this.byPromptId.has(fact.promptId);
    const id = (isFirstOfId ? fact.promptId : fact.entry) ?? digest(fact.key);
    const turn: Turn = {
      id,
      startedAt: fact.at ?? 0,
      origin: prompt.origin,
      from: prompt.from,
      start: UNKNOWN_DECISION,
      prompt: prompt.preview,
      marks: [],
      hooks: [],
      end,
      ref: fact.ref,
    };
    const opened: TurnDraft = { turn, channels: new Set(), facts: [] };
    this.list.push(opened);
    append(this.byText, prompt.preview, opened);
    return opened;
  }

  private join(draft: TurnDraft, fact: Placed, prompt: Prompt): TurnDraft {
    draft.channels.add(fact.channel);
    if (draft.turn.origin === "unknown") Object.assign(draft.turn, { origin: prompt.origin, from: prompt.from });
    if (draft.turn.prompt === "" && prompt.preview !== "")
      Object.assign(draft.turn, { prompt: prompt.preview, ref: fact.ref });
    if (draft.promptId === undefined && fact.promptId !== undefined) {
      draft.promptId = fact.promptId;
      append(this.byPromptId, fact.promptId, draft);
    }
    return draft;
  }

  /** Where no channel reports prompts, the request that first carries one shows it. */
  private openForRequest({ round, request, promptId, at }: Draft): void {
    const facts = request?.facts ?? [];
    if (round.kind !== "main" || facts.some((fact) => fact.channel === "transcript")) return;
    const carrier = facts.find((fact) => fact.opens);
    const fact = carrier ?? facts[0];
    if (!fact || (!carrier && promptId === undefined)) return;
    const prompt: Prompt = carrier?.opens ?? { preview: "", origin: "unknown" };
    const dated = { ...fact, at, promptId, channel: "wire" } as const;
    const { turn } = this.join(this.twinOf(dated, prompt) ?? this.open(dated, prompt), dated, prompt);
    if (carrier) this.carried.add(turn);
  }
}
