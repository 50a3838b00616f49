// The empty dashboard's button. One demo serves every click, and ends with this dashboard.

import { type Demo, startDemo } from "@/collector/actions/demo/start";
import { errorMessage } from "@/core/util/text";

let running: Promise<Demo> | undefined;

export function POST(request: Request): Promise<Response> {
  if (!running) {
    const forget = (): void => {
      running = undefined;
    };
    running = startDemo({ port: 0, ownDashboard: `http://${request.headers.get("host")}` });
    running.then(({ ended }) => ended).then(forget, forget);
  }
  return running.then(
    ({ link }) => Response.json({ link }),
    (error) => new Response(`The dashboard failed: ${errorMessage(error)}\n`, { status: 500 }),
  );
}
