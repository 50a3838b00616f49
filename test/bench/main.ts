// npm run bench -- [NAME…]

const BENCHMARKS = {
  proxy: () => import("./proxy"),
  disk: () => import("./disk"),
  import: () => import("./import"),
  idle: () => import("./idle"),
  run: () => import("./run"),
  live: () => import("./live"),
  round: () => import("./round"),
  replay: () => import("./replay"),
  sessions: () => import("./sessions"),
  start: () => import("./start"),
  why: () => import("./why"),
  share: () => import("./share"),
  gc: () => import("./gc"),
  git: () => import("./git"),
  enforce: () => import("./enforce"),
  scan: () => import("./scan"),
};

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(BENCHMARKS);
if (names.some((name) => !BENCHMARKS[name])) {
  console.error(`Usage: npm run bench -- [${Object.keys(BENCHMARKS).join("|")}]…`);
  process.exit(2);
}
for (const name of names) await BENCHMARKS[name]();
