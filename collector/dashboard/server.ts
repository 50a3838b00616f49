// The dashboard's own process, so that a slow page never holds up the proxy. It guards the prebuilt Next.js app.

import { readdirSync, readFileSync } from "node:fs";
import { createServer, type RequestListener } from "node:http";
import { createRequire } from "node:module";
import { Socket } from "node:net";
import { dirname, join, sep } from "node:path";
import type next from "next";
import { errorMessage } from "../../core/util/text";
import { listen } from "../http/loopback";
import { builtFile } from "../system/built-file";
import { admit, dashboardToken } from "./access";
import type { DashboardOptions, DashboardReport } from "./start";

const APP = builtFile("web");

async function loadApp(port: number, preload: boolean): Promise<RequestListener> {
  const { config } = JSON.parse(readFileSync(join(APP, ".next", "required-server-files.json"), "utf8"));
  // A request that is already waiting needs only its own route.
  config.experimental.preloadEntriesOnStart = preload;
  // A standalone build has no next.config to load, and takes its configuration from here.
  process.env.__NEXT_PRIVATE_STANDALONE_CONFIG = JSON.stringify(config);
  process.env.REINS_DIST = dirname(APP);
  process.chdir(APP);
  const createApp: typeof next = createRequire(join(APP, "package.json"))("next");
  const app = createApp({ dir: APP, hostname: "127.0.0.1", port, quiet: true });
  await app.prepare();
  return app.getRequestHandler();
}

/** The scripts, styles and icon. A browser asks for them without the key, and they hold nothing of the user's. */
function assetPaths(): Set<string> {
  const names = readdirSync(join(APP, ".next", "static"), { recursive: true, encoding: "utf8" });
  const files = names.filter((name) => /\.(js|css)$/.test(name));
  return new Set(["/icon.svg", ...files.map((name) => `/_next/static/${name.replaceAll(sep, "/")}`)]);
}

async function serve({ home, port, preload }: DashboardOptions): Promise<string> {
  const assets = assetPaths();
  let app: Promise<RequestListener> | undefined;
  const server = createServer(async (request, response) => {
    try {
      // The token is read each time, so that deleting its file shuts everyone out at once.
      if (!admit(request, response, dashboardToken(home), assets)) return;
      app ??= loadApp(request.socket.localPort ?? port.number, false);
      await (await app)(request, response);
    } catch (error) {
      if (!response.headersSent) response.writeHead(500, { "content-type": "text/plain; charset=utf-8" });
      response.end(`The dashboard failed: ${errorMessage(error)}\n`);
    }
  });
  process.on("message", (_message, socket) => socket instanceof Socket && server.emit("connection", socket));
  const url = await listen(server, port);
  if (preload) {
    app = loadApp(Number(new URL(url).port), true);
    await app;
  }
  return url;
}

const report = (message: DashboardReport): unknown => process.send?.(message);

process.once("disconnect", () => process.exit());
process.once("message", (options: DashboardOptions) => {
  serve(options).then(
    (url) => report({ url }),
    (error) => report({ error: errorMessage(error) }),
  );
});
