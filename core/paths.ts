// The dashboard's addresses, which the command line prints too.

export function sessionPath(id: string): string {
  return `/sessions/${encodeURIComponent(id)}`;
}

export function runPath(id: string): string {
  return `/runs/${encodeURIComponent(id)}`;
}
