// A session's log is rewritten for each new format, and the older generations stay beside it.

const LOG_NAME = /(?:^|[\\/])session(?:\.v(\d+))?\.jsonl(?:\.zstd)?$/;

function generationOf(path: string): number | undefined {
  const match = path.match(LOG_NAME);
  return match ? Number(match[1] ?? 0) : undefined;
}

/** The names in one folder, without the logs that a later generation replaces. */
export function withoutOlderGenerations<Entry extends { name: string }>(entries: Entry[]): Entry[] {
  const latest = entries.reduce((highest, { name }) => Math.max(highest, generationOf(name) ?? 0), 0);
  return entries.filter(({ name }) => (generationOf(name) ?? latest) === latest);
}
