import { takeEarlyFetch } from "./early-fetch";

/** Fails with a sentence for the reader. */
async function ask<Body>(path: string, options: RequestInit): Promise<Body> {
  const response = await (takeEarlyFetch(path) ?? fetch(path, options)).catch((cause) => {
    throw new Error("Reins does not answer. It may have been stopped.", { cause });
  });
  if (response.ok) return response.json();
  throw new Error((await response.text()) || `Reins answered ${response.status}. Its terminal has the reason.`);
}

export function getJson<Body>(path: string, signal: AbortSignal): Promise<Body> {
  return ask(path, { signal });
}

export function postJson<Body>(path: string, body: object): Promise<Body> {
  return ask(path, { method: "POST", body: JSON.stringify(body) });
}
