import { backlogProgress } from "@/db/derive/backlog";
import { currentRevision } from "@/db/store/counters";
import { store } from "../../store";

export const dynamic = "force-dynamic";

/** Other processes write the database, so the only way to learn of a change is to look. */
const POLL_MS = 150;

export function GET(): Response {
  let timer: NodeJS.Timeout | undefined;
  let sent: number | undefined;
  let sentBacklog: string | undefined;
  const events = new ReadableStream<string>({
    start(stream) {
      timer = setInterval(() => {
        const revision = currentRevision(store());
        if (revision !== sent) stream.enqueue(`retry: 1000\ndata: ${revision}\n\n`);
        sent = revision;
        const backlog = JSON.stringify(backlogProgress(store()));
        if (backlog !== sentBacklog) stream.enqueue(`event: backlog\ndata: ${backlog}\n\n`);
        sentBacklog = backlog;
      }, POLL_MS);
    },
    cancel: () => clearInterval(timer),
  });
  const headers = { "content-type": "text/event-stream", "cache-control": "no-store" };
  return new Response(events.pipeThrough(new TextEncoderStream()), { headers });
}
