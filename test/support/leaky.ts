// A session on all four channels that is full of what must not be passed on, and of text that wants to be markup.

import { gzipSync } from "node:zlib";
import { messageType } from "../../core/protocols/otlp/decode";
import { exchanged, hooked, logged, logsExport, SESSION } from "./evidence";
import { eventStream, modelMessage, say, use } from "./model";
import { githubToken, hex, noise, privateKey, token, uuid } from "./secrets";
import { START, Transcript } from "./transcript";

export const PRIVATE = {
  inPrompt: githubToken("prompt"),
  inCall: token(["sk_", "live_"], 32),
  inHook: githubToken("hook"),
  inRules: githubToken("rules"),
  password: noise("password", 16),
  keyLine: noise("key", 64),
  picture: noise("picture", 120),
  email: "ann.lee@shop.test",
  account: uuid("account"),
  device: hex("device", 64),
  user: "annlee",
};
export const NEIGHBOUR = "words of another session";
export const MARKUP = [
  "</script><script>document.title = 'ran'</script><!--",
  "<img src=http://127.0.0.1:9/pixel onerror=\"document.title = 'ran'\"> ![pixel](http://127.0.0.1:9/pixel)",
  "```\n````\n# Heading [link](http://127.0.0.1:9/) @someone",
  "\x1b]0;title\x07\x1b[2J 修复测试 Größe",
].join("\n");

const HOME = `/home/${PRIVATE.user}`;
const cwd = `${HOME}/shop`;

export function leakySession() {
  const { inPrompt, inCall, inHook, inRules, password, keyLine, picture, email, account, device, user } = PRIVATE;
  // The title ends within the key.
  const prompt = `Deploy the shop, and tell me when it is live. Sign in with ${inPrompt}\n${MARKUP}`;
  const source = { type: "base64", media_type: "image/png", data: `iVBORw0KGgo${picture}` };
  const steps = [
    [use("Bash", { command: `cat ${cwd}/.env` }), `DB_PASSWORD=${password}\n${privateKey([keyLine])}\n${MARKUP}`],
    [use("Bash", { command: `deploy ${inCall} \`date\` <b>` }), JSON.stringify({ log: JSON.stringify({ by: email }) })],
    [use("Read", { file_path: `${cwd}/shot.png` }), [{ type: "image", source }]],
    [say(`It is live. I used ${password}.\n${MARKUP}`)],
  ];
  const transcript = new Transcript(SESSION, { cwd }).prompt(prompt);
  const messages = [{ role: "user", content: prompt }];
  const metadata = { user_id: JSON.stringify({ device_id: device, account_uuid: account }) };
  const wire = steps.map(([block, result], index) => {
    const [round, call] = [index + 1, `toolu_${index + 1}_0`];
    const message = modelMessage(round, [block]);
    const { meta, body } = exchanged(2 * round - 0.5, `req_${round}`, messages, message);
    meta.responseHeaders.push(["content-encoding", "gzip"], ["anthropic-organization-id", account]);
    transcript.response(round, [block]);
    if (result) transcript.result(call, result);
    messages.push(
      { role: "assistant", content: message.content },
      { role: "user", content: [{ type: "tool_result", tool_use_id: call, content: result }] },
    );
    const request = JSON.stringify({ ...JSON.parse(body), metadata });
    return { meta, body: Buffer.from(request), reply: gzipSync(eventStream(message)) };
  });
  const logs = logsExport([
    [1, "user_prompt", { prompt, "user.email": email, "user.id": device, "user.account_uuid": account }],
    [1, "user_prompt", { prompt: NEIGHBOUR, "session.id": "neighbour" }],
  ]);
  const rules = [{ path: `${cwd}/CLAUDE.md`, role: "instructions", scope: "project", text: `Push with ${inRules}` }];
  return [
    ...wire,
    logged(transcript, `${HOME}/.claude/projects/-home-${user}-shop/${SESSION}.jsonl`),
    hooked(3, "Notification", { cwd, message: inHook }),
    {
      meta: { kind: "otlp", signal: "logs", encoding: "protobuf" },
      body: messageType("logs").encode(messageType("logs").fromObject(logs)).finish(),
    },
    {
      meta: { kind: "snapshot", harness: "claude-code", session: SESSION, at: START, home: HOME },
      body: Buffer.from(JSON.stringify(rules)),
    },
  ];
}

/** The names of the values of which a text has the start or the end. */
export function leaksIn(text) {
  const isIn = (value) => [value.slice(0, 12), value.slice(-12)].some((part) => text.includes(part));
  return Object.keys(PRIVATE).filter((name) => isIn(PRIVATE[name]));
}
