import { takeEarlyFetch } from "./early-fetch";

/** Fails with a sentence for the reader. */
export async function request(path: string, options: RequestInit): Promise<Response> {
  const response = await (takeEarlyFetch(path) ?? fetch(path, options)).catch((cause) => {
    throw new Error("Reins does not answer. It may have been stopped.", { cause });
  });
  if (response.ok) return response;
  throw new Error((await response.text()) || `Reins answered ${response.status}. Its terminal has the reason.`);
}

async function ask<Body>(path: string, options: RequestInit): Promise<Body> {
  return (await request(path, options)).json();
}

export function getJson<Body>(path: string, signal: AbortSignal): Promise<Body> {
  return ask(path, { signal });
}

export function postJson<Body>(path: string, body: object): Promise<Body> {
  return ask(path, { method: "POST", body: JSON.stringify(body) });
}
