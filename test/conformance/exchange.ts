import { maskRequestHeaders } from "../../collector/proxy/headers";

/** A captured request and its response, as the proxy would have stored them. */
export function exchangeMeta(request, response, startedAt, durationMs) {
  return {
    kind: "exchange",
    method: request.method,
    path: request.url,
    requestHeaders: maskRequestHeaders(Object.entries(request.headers)),
    status: response.status,
    responseHeaders: Object.entries(response.headers ?? {}),
    startedAt,
    endedAt: startedAt + durationMs,
    end: "complete",
  };
}
