// The benchmark's other processes: a model that answers at once, and what the proxy and the receiver are measured against.

import { spawn } from "node:child_process";
import { once } from "node:events";

const MODEL = `
let count = 0;
const handler = (request, response) => request.resume().on("end", () => {
  response.writeHead(200, { "content-type": "text/event-stream", "request-id": "req_" + ++count });
  response.end(process.argv[1].replace("msg_1", "msg_" + count));
});`;

const PIPE = `
const agent = new http.Agent({ keepAlive: true });
const handler = (request, response) => request.pipe(
  http.request(process.argv[1] + request.url, { method: request.method, headers: request.headers, agent }, (answer) => {
    response.writeHead(answer.statusCode, answer.headers);
    answer.pipe(response);
  }));`;

const RECEIVER = `
const handler = (request, response) => request.resume().on("end", () => response.end(request.url.startsWith("/v1/") ? "{}" : ""));`;

async function start(handler, argument) {
  const listen = `const server = http.createServer(handler).listen(0, "127.0.0.1", () => console.log(server.address().port));`;
  const child = spawn(process.execPath, ["-e", `${handler}\n${listen}`, argument], {
    env: {},
    stdio: ["ignore", "pipe", "inherit"],
  });
  const [port] = await once(child.stdout, "data");
  return { url: `http://127.0.0.1:${Number(port)}`, close: () => child.kill() };
}

export const startInstantModel = (reply) => start(MODEL, reply);
export const startBarePipe = (upstream) => start(PIPE, upstream);
export const startIdleReceiver = () => start(RECEIVER, "");
