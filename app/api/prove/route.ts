// A page chooses neither where the calls go nor the key.

import { quote } from "shell-quote";
import { store } from "@/app/store";
import {
  likelyExpectation,
  type Occurrence,
  type ProveAnswer,
  type Question,
  questionProblem,
} from "@/core/analysis/prove/vocabulary";
import { roundTitle } from "@/core/model/describe";
import { roundLabels, withoutScripts } from "@/core/model/timeline";
import { digest } from "@/core/util/digest";
import { relativeTo } from "@/core/util/format";
import { type JsonObject, list, object, parseJson, text } from "@/core/util/json";
import { errorMessage, preview } from "@/core/util/text";
import { locateRequest } from "@/db/sessions";
import { loadContexts } from "@/db/sessions/contexts";
import { experimentsOn } from "@/db/sessions/experiments";

const IN_DEMO = "The demo's model is scripted. These calls stay on this machine, and cost nothing.";

/** By round. */
const running = new Map<string, AbortController>();

function questionIn(body: JsonObject): Question {
  return {
    round: text(body.round) ?? "",
    without: list(body.without).map(String),
    withoutSource: [],
    replace: text(body.replace),
    expect: text(body.expect) ?? "",
    samples: Number(body.samples),
    maxUsd: body.maxUsd === undefined ? undefined : Number(body.maxUsd),
  };
}

function commandFor({ round, without, replace, expect, samples, maxUsd }: Question): string {
  const flags = Object.entries({ without, replace, expect, samples, "max-usd": maxUsd });
  const words = flags.flatMap(([name, given]) => [given ?? []].flat().flatMap((value) => [`--${name}`, `${value}`]));
  return quote(["reins", "prove", round, ...words]);
}

function surroundings(id: string): ProveAnswer {
  const found = locateRequest(store(), id);
  const contexts = found && loadContexts(store(), found.session);
  if (!found || !contexts) return {};
  const { project } = contexts.session;
  const labels = roundLabels(contexts.session);
  const rounds = contexts.lane(found.round.thread).map((round) => {
    const calls = withoutScripts(round.toolCalls);
    const did = calls.map(({ tool, target }) => `${tool} ${relativeTo(project, target)}`).join(", ");
    const title = `${labels.get(round.id)}. ${preview(did || roundTitle(round), 80)}`;
    return { id: round.id, title, expect: calls[0] ? likelyExpectation(calls[0]) : "" };
  });
  return {
    rounds,
    earlier: experimentsOn(store(), id).map(({ id, at, answer, question, stopped }) => ({
      id,
      at,
      answer,
      question,
      stopped,
    })),
  };
}

async function seek(question: Question): Promise<Occurrence | undefined> {
  const { seekOccurrence } = await import("@/db/queries/occurrence");
  return seekOccurrence(store(), question);
}

async function answer(body: JsonObject, gone: AbortSignal, send: (line: ProveAnswer) => void): Promise<ProveAnswer> {
  const question = questionIn(body);
  if (body.stop) {
    running.get(question.round)?.abort();
    return {};
  }
  const problem = questionProblem(question);
  if (problem) return { problem };
  // Next.js loads every route as it starts, and most dashboards never need this.
  const { prepare, runExperiment } = await import("@/collector/actions/prove/experiment");
  const prepared = prepare(store(), question, process.env);
  const plan = {
    ...prepared.plan,
    ...(process.env.REINS_DEMO !== undefined && { notes: [IN_DEMO, ...prepared.plan.notes] }),
    digest: digest(JSON.stringify([question, prepared.plan])),
    command: commandFor(question),
  };
  if (body.digest === undefined) return { plan };
  if (body.digest !== plan.digest) return { problem: "The estimate has changed. Nothing was sent." };
  if (running.has(question.round)) return { problem: "An experiment on this round is already running." };
  const stopping = new AbortController();
  running.set(question.round, stopping);
  const result = await runExperiment(store(), prepared, {
    env: process.env,
    signal: AbortSignal.any([stopping.signal, gone]),
    onProgress: (soFar, wait) => send({ soFar: { ...soFar, trials: [] }, wait }),
  }).finally(() => running.delete(question.round));
  return { result };
}

export async function POST(request: Request): Promise<Response> {
  const given = object(parseJson(await request.text()));
  const occurrence = given.seek ? await seek(questionIn(given)) : undefined;
  const body: JsonObject = { ...given, ...occurrence };
  const lines = new ReadableStream<string>({
    async start(stream) {
      const send = (line: ProveAnswer): void => {
        if (!request.signal.aborted) stream.enqueue(`${JSON.stringify(line)}\n`);
      };
      const last = await answer(body, request.signal, send).catch((error) => ({ problem: errorMessage(error) }));
      send({ ...surroundings(text(body.round) ?? ""), occurrence, ...last });
      stream.close();
    },
  });
  const headers = { "content-type": "application/x-ndjson" };
  return new Response(lines.pipeThrough(new TextEncoderStream()), { headers });
}
