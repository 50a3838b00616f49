// The demo's own process. It plays the story, serves a dashboard on the result, and leaves nothing behind.

import { once } from "node:events";
import { rmSync } from "node:fs";
import { errorMessage } from "../../core/util/text";
import { openStore } from "../../db/store/open";
import { dashboardLink, dashboardToken } from "../dashboard/access";
import { type DashboardReport, startDashboard } from "../dashboard/start";
import { firstClientWith } from "../harnesses";
import { reinsHome } from "../system/home";
import { startModel } from "./model";
import { onStage } from "./stage";

const [folder, port] = process.argv.slice(2);
if (!folder || !process.send) throw new Error("Start the demo with reins demo.");
const report = (message: DashboardReport): unknown => process.send?.(message, () => undefined);
const stopped = Promise.race(["disconnect", "SIGINT", "SIGTERM", "SIGHUP"].map((event) => once(process, event)));

const home = reinsHome();
const store = openStore(home);
const token = dashboardToken(home);
const model = await startModel();
// The dashboard inherits these, so that its experiments ask the scripted model.
Object.assign(process.env, { ANTHROPIC_BASE_URL: model.url, ANTHROPIC_API_KEY: "demo" });
const starting = startDashboard(
  { home, port: { number: Number(port), name: "demo", flag: "--port" }, preload: true },
  "shown",
);
const playing = onStage(store, model, (stage) => firstClientWith("demo")(stage, folder));
const [dashboard, played] = await Promise.allSettled([starting, playing]);
store.$client.close();
if (dashboard.status === "rejected") report({ error: errorMessage(dashboard.reason) });
else if (played.status === "rejected") report({ error: errorMessage(played.reason) });
else report({ url: dashboardLink(dashboard.value.url, token) });

if (process.connected) await stopped;
if (dashboard.status === "fulfilled") dashboard.value.close();
// Windows keeps the database until the dashboard's process has ended.
rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
process.exit();
