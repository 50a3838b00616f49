// The dashboard's addresses, which the command line prints too.

/** A POST to it starts the demo. */
export const DEMO_ROUTE = "/api/demo";

export function sessionPath(id: string, selection: Record<string, string> = {}): string {
  const query = new URLSearchParams(selection).toString();
  return `/sessions/${encodeURIComponent(id)}${query && `?${query}`}`;
}

export function spansPath(session: string): string {
  return `${sessionPath(session)}/spans`;
}

/** Without `b`, the page offers sessions to compare with. */
export function comparePath(a: string, b?: string): string {
  return `/compare?${new URLSearchParams({ a, ...(b && { b }) })}`;
}

export function tracePath(trace: string): string {
  return `/traces/${encodeURIComponent(trace)}`;
}

/** The session that a page is about, if any. */
export function sessionIn(path: string): string | undefined {
  const id = path.match(/^\/sessions\/([^/]+)/)?.[1];
  return id && decodeURIComponent(id);
}

export function whyPath(text: string, session?: string): string {
  return `/why?${new URLSearchParams({ q: text, ...(session && { session }) })}`;
}

/** Without a project, the page looks in each. */
export function blamePath(asked: string, project?: string): string {
  return `/blame?${new URLSearchParams({ q: asked, ...(project && { project }) })}`;
}

export function runPath(id: string): string {
  return `/runs/${encodeURIComponent(id)}`;
}

/** A rule as written or a hook's command, with the file that defines it and a project in which it acted. */
export interface DecidedQuery {
  name: string;
  path?: string;
  project?: string | null;
}

/** Everything that a rule or a hook decided. */
export function decidedPath({ name, path, project }: DecidedQuery): string {
  return `/decided?${new URLSearchParams({ name, ...(path && { path }), ...(project && { project }) })}`;
}

export function alertPath({ session, round }: { session: { id: string }; round: string }): string {
  return sessionPath(session.id, { round });
}

export function healthPath(project: string, selection: Record<string, string> = {}): string {
  return `/health?${new URLSearchParams({ project, ...selection })}`;
}

/** With `action`, the page opens its draft of that. */
export function rulePath(project: string, { id, place }: { id: string; place: string }, action?: "enforce"): string {
  return healthPath(project, { tab: "rules", rule: id, at: place, ...(action && { do: action }) });
}

export function changePath(project: string, change: string): string {
  return healthPath(project, { tab: "trend", change });
}
