import { sessionBreaches } from "../../collector/actions/rules/breaches";
import type { BackendOptions } from "../../collector/export/backend";
import { displayUrl } from "../../collector/http/upstream";
import { reinsHome } from "../../collector/system/home";
import { runningServer } from "../../collector/system/running-server";
import { sum } from "../../core/util/collections";
import { plural } from "../../core/util/format";
import { loadExportable } from "../../db/queries/export";
import { chooseBackend, refuseOwnAddress } from "../input/backend";
import { onlySession, openCaughtUp } from "../input/reading";
import { ProgressLine } from "../output/progress";
import { type JsonOption, printJson, tell } from "../output/terminal";

interface ExportOptions extends BackendOptions, JsonOption {
  otlp: string;
}

export async function exportSession(prefix: string, options: ExportOptions): Promise<void> {
  const backend = chooseBackend(options.otlp, "--otlp", options);
  const running = runningServer(reinsHome());
  if (running) await refuseOwnAddress(backend, "--otlp", [running.otlp, running.proxy, running.dashboard]);
  const store = await openCaughtUp();
  const id = onlySession(store, prefix);
  const from = loadExportable(store, id, backend.withContent, sessionBreaches);
  if (!from) throw new Error(`Session ${id} is gone.`);

  const sender = new (await import("../../collector/export/sender")).Sender(backend);
  const shown = displayUrl(new URL(backend.url));
  const [progress, total] = [new ProgressLine(), sum(from.traces, ({ steps }) => steps.length)];
  let spans = 0;
  for (const trace of from.traces) {
    const failure = await sender.send(from, trace.id, trace.steps, (taken) => {
      spans += taken.length;
      progress.show("Sending spans", spans, total);
    });
    if (failure || trace === from.traces.at(-1)) progress.clear();
    if (failure) throw new Error(`Cannot export to ${shown}: ${failure.message}. It took ${plural(spans, "span")}.`);
  }
  if (options.json) return printJson({ session: id, traces: from.traces.map((trace) => trace.id), spans });
  const content = backend.withContent
    ? "with content."
    : "without content. Add --content to send prompts, answers and tools' input and output.";
  tell(`Sent ${plural(from.traces.length, "trace")} of ${plural(spans, "span")} to ${shown}, ${content}`);
}
