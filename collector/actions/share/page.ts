// One HTML file: the dashboard's replay, its styles and the session. It may load nothing and send nothing.

import { hash } from "node:crypto";
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import type { SessionOutcome } from "../../../core/model/outcome";
import type { Round } from "../../../core/model/vocabulary";
import { cacheMissOf } from "../../../core/session/context/changes";
import { passagesOf, substanceOf } from "../../../core/session/context/passages";
import type { SessionContexts } from "../../../core/session/context/session-contexts";
import { DATA_ELEMENT, type PageData, type PageRound } from "../../../core/sharing/files/page-data";
import { TextPoolWriter } from "../../../core/sharing/files/text-pool-writer";
import { type Masked, withoutClues } from "../../../core/sharing/files/vocabulary";
import { deedOf, hooksView, sawView } from "../../../core/views/round/views";
import { loadDetail, loadRawRecords, loadTurnDetail, loadWays } from "../../../db/queries/round";
import type { Store } from "../../../db/store/connection";
import { version } from "../../../package.json";
import { builtFile } from "../../system/built-file";

const built = (name: string): string => readFileSync(builtFile(`web/exported/${name}`), "utf8");

function pageData(store: Store, contexts: SessionContexts, masked: Masked[] | null, outcome: SessionOutcome): PageData {
  const { session, harness } = contexts;
  const pool = new TextPoolWriter();
  const put = (view: unknown): number => pool.put(Buffer.from(JSON.stringify(view)));
  const [volatile, ofHooks] = [new Set<string>(), new Set<string>()];
  const viewsOf = (round: Round): PageRound => {
    const { pieces, isWhole } = contexts.of(round);
    for (const { part, text } of pieces)
      if (part === "system" && harness.messages.isVolatile?.(text)) volatile.add(text);
    for (const passage of passagesOf(pieces.filter(({ source }) => source.kind === "hook")))
      ofHooks.add(substanceOf(passage));
    const { previous } = contexts.neighbours(round);
    return {
      detail: put(loadDetail(store, round)),
      context: put(sawView(contexts, round)),
      ways: put(loadWays(store, round)),
      hooks: put(hooksView(contexts, round)),
      raw: put(loadRawRecords(store, round.refs.evidence)),
      deeds: put(["", ...round.toolCalls.map(({ id }) => id)].map((call) => [call, deedOf(contexts, round, call)])),
      isWhole,
      previous: previous?.id,
      cacheMiss: cacheMissOf(contexts, round, previous),
    };
  };
  return {
    session,
    outcome,
    masked: withoutClues(masked),
    version,
    rounds: session.rounds.map((round) => [round.id, viewsOf(round)]),
    turns: session.turns.map((turn) => [turn.id, put(loadTurnDetail(store, turn))]),
    volatile: [...volatile],
    withoutHeadings: [...ofHooks].map((text) => [text, harness.provenance?.withoutHeading(text) ?? text]),
    pool: pool.entries,
  };
}

/** Nothing recorded stands in the markup: it is all in the data, which is base64. */
export function writePage(
  store: Store,
  contexts: SessionContexts,
  masked: Masked[] | null,
  outcome: SessionOutcome,
): string {
  const script = built("page.js");
  const policy = `default-src 'none'; script-src 'sha256-${hash("sha256", script, "base64")}'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'`;
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="x-dns-prefetch-control" content="off">
<meta name="referrer" content="no-referrer">
<link rel="icon" href="data:image/svg+xml,${encodeURIComponent(built("icon.svg"))}">
<style>${built("page.css")}</style>
</head>
<body class="flex h-dvh flex-col bg-page font-sans text-[13px] text-ink antialiased">
<noscript>This is a session of a coding agent, exported by Reins. Open it in a browser with JavaScript on.</noscript>
<script type="application/gzip" id="${DATA_ELEMENT}">${gzipSync(JSON.stringify(pageData(store, contexts, masked, outcome))).toString("base64")}</script>
<script type="module">${script}</script>
</body>
</html>
`;
}
