// One HTML file: the dashboard's replay, its styles and the session. It may load nothing and send nothing.

import { hash } from "node:crypto";
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { DATA_ELEMENT, type PageData } from "../../../core/sharing/files/page-data";
import { builtFile } from "../../system/built-file";

const built = (name: string): string => readFileSync(builtFile(`web/exported/${name}`), "utf8");

/** Nothing recorded stands in the markup: it is all in the data, which is base64. */
export function writePage(data: PageData): string {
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
<script type="application/gzip" id="${DATA_ELEMENT}">${gzipSync(JSON.stringify(data)).toString("base64")}</script>
<script type="module">${script}</script>
</body>
</html>
`;
}
