// What the client reaches by itself, it reaches under Reins.

import { once } from "node:events";
import { createServer } from "node:net";
import { expect, onTestFinished } from "vitest";
import { closedAfter, posixTest } from "../support/fixtures";
import { say, scriptedModel } from "../support/model";
import { withTls } from "../support/network";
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
