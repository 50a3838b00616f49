// Reins' ordinary channels, on a clock that the story sets, so that two weeks pass in a moment.

import { EventEmitter, once } from "node:events";
import { request } from "node:http";
import { buffer } from "node:stream/consumers";
import type { JsonObject } from "../../core/util/json";
import { catchUp, indexSteps } from "../../db/derive";
import { keepScan } from "../../db/sessions/scans";
import type { Store } from "../../db/store/connection";
import { scanProject } from "../actions/health/scan-project";
import type { Cue, Stage } from "../clients/stage";
import { mirror } from "../http/routes";
import { connectUpstream } from "../http/upstream";
import { startProxy } from "../proxy";
import { startReceiver } from "../receiver";
import { takeIn } from "../recorder/intake";
import type { Arrival, Receipt } from "../recorder/messages";
import { findFiles } from "../transcripts/find";
import { readFile } from "../transcripts/read-file";
import { Snapshots } from "../transcripts/snapshots";
import type { ScriptedModel } from "./model";

function fail(message: string): never {
  throw new Error(message);
}

function post(url: string, body: JsonObject, headers: Record<string, string> = {}): Promise<unknown> {
  return new Promise((resolve, reject) =>
    request(url, { method: "POST", headers: { "content-type": "application/json", ...headers } }, (response) =>
      response.statusCode === 200
        ? resolve(buffer(response))
        : reject(new Error(`${url} answered ${response.statusCode}.`)),
    )
      .on("error", reject)
      .end(JSON.stringify(body)),
  );
}

/** It sets the clock of the whole process, so that process must do nothing else meanwhile. */
export async function onStage(
  store: Store,
  model: ScriptedModel,
  play: (stage: Stage) => Promise<void>,
): Promise<void> {
  const stored = new EventEmitter();
  const record = async (arrival: Arrival): Promise<Receipt> => {
    const receipt = takeIn(store, arrival, { bodyFolders: [] }, fail);
    stored.emit(arrival.meta.kind);
    return receipt;
  };
  let cued: Cue | undefined;
  model.nextCue = () => {
    stage.clock += cued?.takesMs ?? 0;
    return cued;
  };
  const proxy = await startProxy({ number: 0, name: "proxy" }, mirror("", connectUpstream(new URL(model.url))), record);
  const receiver = await startReceiver({ number: 0, name: "receiver" }, record);
  const realNow = Date.now;
  const stage: Stage = {
    present: realNow(),
    clock: realNow(),
    async askModel(headers, body, cue) {
      cued = cue;
      await Promise.all([once(stored, "exchange"), post(`${proxy.url}/v1/messages`, body, headers)]);
    },
    tellReceiver: async (path, body) => void (await post(receiver.url + path, body)),
    readTranscript(path) {
      for (const file of findFiles(path, fail)) Array.from(readFile(file, { store, report: fail }));
    },
    snapshots: new Snapshots(store),
    scan(project) {
      catchUp(store);
      keepScan(store, scanProject(project, store));
    },
  };
  Date.now = () => stage.clock;
  try {
    await play(stage);
  } finally {
    Date.now = realNow;
    cued = undefined;
    for (const service of [receiver, proxy]) service.close();
  }
  catchUp(store);
  Array.from(indexSteps(store, Infinity));
}
