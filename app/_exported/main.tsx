// The script of an exported page. It is built by scripts/exported-page.mjs, and is no route.

import { createRoot } from "react-dom/client";
import { SourceContext } from "@/components/replay/source";
import { ReplayScreen } from "@/components/replay-screen";
import { ExportedBar } from "@/components/share/exported-bar";
import { Placeholder } from "@/components/ui/placeholder";
import { DATA_ELEMENT, type PageData } from "@/core/sharing/files/page-data";
import { errorMessage } from "@/core/util/text";
import { embeddedSource } from "./embedded-source";

function loadData(): Promise<PageData> {
  const zipped = atob(document.getElementById(DATA_ELEMENT)?.textContent ?? "");
  const bytes = new Uint8Array(zipped.length).map((_byte, index) => zipped.charCodeAt(index));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

const root = createRoot(document.body);
try {
  const data = await loadData();
  root.render(
    <SourceContext value={embeddedSource(data)}>
      <ExportedBar
        masked={data.masked}
        version={data.version}
        icon={document.querySelector<HTMLLinkElement>("link[rel=icon]")?.href}
      />
      <ReplayScreen session={data.session} isExported />
    </SourceContext>,
  );
} catch (error) {
  root.render(
    <Placeholder isPage title="This file is damaged">
      {errorMessage(error)}
    </Placeholder>,
  );
}
