// The empty dashboard's button. One demo serves every click, and ends with this dashboard.

import type { IncomingMessage, ServerResponse } from "node:http";
import { type Demo, startDemo } from "@/collector/actions/demo/start";

let running: Promise<Demo> | undefined;

export async function answerDemo(request: IncomingMessage, response: ServerResponse): Promise<void> {
  if (!running) {
    const forget = (): void => {
      running = undefined;
    };
    running = startDemo({ port: 0, ownDashboard: `http://${request.headers.host}` });
    running.then(({ ended }) => ended).then(forget, forget);
  }
  const { link } = await running;
  response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify({ link }));
}
