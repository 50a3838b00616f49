// A browser cannot add a header when it goes to an address. So each address first gets this page, which holds no data:
// it fetches the real page with the key from localStorage, which no other port can read, and puts it in its own place.

export const KEY_HEADER = "reins-key";

/** It runs in the browser, from its own text, so it may use nothing else in this file. */
async function enter(keyHeader: string, newKey: string | null): Promise<void> {
  const theme = document.cookie.match(/(?:^|; )reins_theme=(\w+)/)?.[1];
  if (theme) document.documentElement.style.colorScheme = theme;
  if (newKey) localStorage.setItem(keyHeader, newKey);
  const address = new URL(location.href);
  if (address.searchParams.has("token")) {
    address.searchParams.delete("token");
    history.replaceState(null, "", address);
  }

  // The window outlasts this document, and Next.js has no other place to add a header to its own requests.
  const plainFetch = window.fetch;
  window.fetch = (input, options) => {
    const request = new Request(input, options);
    if (new URL(request.url).origin === location.origin)
      request.headers.set(keyHeader, localStorage.getItem(keyHeader) ?? "");
    return plainFetch(request);
  };

  const showText = (text: string): void =>
    document.body.replaceChildren(Object.assign(document.createElement("pre"), { textContent: text }));
  try {
    const response = await fetch(address);
    if (response.status === 401) return document.querySelector("main")?.removeAttribute("hidden");
    const text = await response.text();
    // JSON holds recorded text, which must never be read as markup.
    if (!response.headers.get("content-type")?.startsWith("text/html")) return showText(text);
    if (response.redirected) history.replaceState(null, "", response.url + address.hash);
    document.open();
    document.write(text);
    document.close();
  } catch {
    showText("Reins does not answer. It may have been stopped.");
  }
}

/** `newKey` is given to a browser that came by a link with the token. */
export function entryPage(newKey: string | null): string {
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Reins</title>
<link rel="icon" href="/icon.svg">
<style>
  html { color-scheme: light dark; background: light-dark(#ffffff, #111318); color: light-dark(#1a1d24, #e3e6ec) }
  main { max-width: 30rem; margin: 30vh auto 0; font: 14px/1.6 Inter, ui-sans-serif, system-ui, sans-serif }
  h1 { font-size: 20px; font-weight: 600 }
  code { padding: 2px 6px; border-radius: 4px; background: light-dark(#eff1f5, #1e222b); white-space: nowrap }
  pre { white-space: pre-wrap; overflow-wrap: anywhere }
</style>
<main hidden>
  <h1>This dashboard needs its token</h1>
  <p>Open the link that Reins printed when it started, and this browser will remember it.</p>
  <p>To print the link again, run <code>reins doctor</code></p>
</main>
<script>(${enter})(${JSON.stringify(KEY_HEADER)}, ${JSON.stringify(newKey)})</script>
</html>
`;
}
