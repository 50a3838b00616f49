// What the client reaches by itself, it reaches under Reins.

import { once } from "node:events";
import { createServer } from "node:net";
import { expect, onTestFinished } from "vitest";
import { closedAfter, posixTest } from "../support/fixtures";
import { listening } from "../support/http";
import { say, scriptedModel } from "../support/model";
import { corporateProxy, withTls } from "../support/network";
import { CLAUDE } from "../support/shop";

/** It hangs up on everyone. */
async function socksPort() {
  const server = createServer((socket) => socket.destroy()).listen(0, "127.0.0.1");
  onTestFinished(() => server.close());
  await once(server, "listening");
  return server.address().port;
}

const NETWORKS = {
  NODE_EXTRA_CA_CERTS: (authority) => ({ NODE_EXTRA_CA_CERTS: authority }),
  SSL_CERT_FILE: (authority) => ({ SSL_CERT_FILE: authority }),
  "a certificate named in the settings": (authority, sandbox) => {
    sandbox.write("home/.claude/settings.json", { env: { NODE_EXTRA_CA_CERTS: authority } });
  },
  ALL_PROXY: async (authority) => ({
    NODE_EXTRA_CA_CERTS: authority,
    ALL_PROXY: `socks5://127.0.0.1:${await socksPort()}`,
  }),
};

posixTest.for(Object.keys(NETWORKS))("a gateway is reached and recorded with %s", async (name, { sandbox }) => {
  const { url, authority } = await withTls(sandbox, await closedAfter(scriptedModel([[say("Hello.")]])));
  const env = { ...(await NETWORKS[name](authority, sandbox)), ANTHROPIC_BASE_URL: url, CLAUDE_CODE_MAX_RETRIES: "0" };
  expect(await sandbox.reins(["run", "--", CLAUDE, "-p", "Hi"], { env })).toMatchObject({
    code: 0,
    stdout: "Hello.\n",
  });
  const fidelity = name === "NODE_EXTRA_CA_CERTS" ? "exact" : expect.stringMatching(/exact|verified/);
  expect((await sandbox.onlySession()).rounds).toMatchObject([{ text: "Hello.", fidelity }]);
});

posixTest("a local gateway is reached through the network's proxy, as it is without Reins", async ({ sandbox }) => {
  const model = await closedAfter(scriptedModel([[say("Hello.")], [say("Hello.")]]));
  const asked = [];
  const inspector = await closedAfter(
    listening((request, response) => {
      asked.push(new URL(request.url).origin);
      request.url = new URL(request.url).pathname;
      model.server.emit("request", request, response);
    }),
  );
  const env = { http_proxy: inspector.url, CLAUDE_CODE_MAX_RETRIES: "0" };
  expect(await sandbox.reins(["run", "--", CLAUDE, "-p", "Hi"], { env })).toMatchObject({ stdout: "Hello.\n" });
  expect(new Set(asked)).toEqual(new Set([sandbox.env.ANTHROPIC_BASE_URL]));
  expect((await sandbox.onlySession()).channels).toEqual(["otel", "hooks", "transcript"]);
});

posixTest(
  "only --upstream puts the proxy before Anthropic, and then the client keeps its features",
  async ({ sandbox }) => {
    const { port, authority } = await withTls(sandbox, await closedAfter(scriptedModel([])), ["api.anthropic.com"]);
    const network = {
      HTTPS_PROXY: (await corporateProxy(port)).url,
      NODE_EXTRA_CA_CERTS: authority,
      // An address on loopback would keep its way through the network's proxy, and Reins out of the path.
      ...Object.fromEntries(["ANTHROPIC", "OPENAI", "DEEPSEEK"].map((name) => [`${name}_BASE_URL`, undefined])),
    };
    const client = sandbox.write("bin/claude", '#!/bin/sh\ncat "$2"', 0o755);
    const setBy = async (flags, env = {}) =>
      JSON.parse((await sandbox.reins(["run", ...flags, "--", client], { env: { ...network, ...env } })).stdout).env;
    expect(await setBy([])).toEqual({});
    expect(await setBy(["--upstream", "anthropic"])).toEqual({
      ANTHROPIC_BASE_URL: expect.stringContaining("127.0.0.1"),
      ENABLE_TOOL_SEARCH: "true",
      _CLAUDE_CODE_ASSUME_FIRST_PARTY_BASE_URL: "1",
    });
    expect(await setBy(["--upstream", "anthropic"], { ENABLE_TOOL_SEARCH: "false" })).toMatchObject({
      ENABLE_TOOL_SEARCH: "false",
    });
    expect(Object.keys(await setBy(["--upstream", "http://127.0.0.1:3"]))).toEqual(["ANTHROPIC_BASE_URL"]);
  },
);
