import { expect, test } from "vitest";
import { channelStatus, channelsHeadline, sessionsMissed } from "../../../core/views/channels";
import { channelActivity } from "../../../db/queries/status";
import { exchanged, exported, hooked, logged, storeOf } from "../../support/evidence";
import { modelMessage, say } from "../../support/model";
import { START, Transcript } from "../../support/transcript";

const HOUR = 3_600_000;
const EVERY_CHANNEL = [
  exchanged(1, "req_1", [{ role: "user", content: "Hi" }], modelMessage(1, [say("Hello")])),
  exported([2, "api_request", { request_id: "req_1", input_tokens: 10 }]),
  hooked(1, "UserPromptSubmit", { prompt: "Hi" }),
  logged(new Transcript().prompt("Hi").response(1, [say("Hello")])),
];

function statusOf(evidence, now = Date.now()) {
  const channels = channelActivity(storeOf(evidence)).map((activity) => channelStatus(activity, now));
  return { channels, headline: channelsHeadline(channels, now) };
}

const alone = (start) => logged(new Transcript("other", {}, start).prompt("Hi").response(2, [say("Hello")]));

test("channels have stopped as soon as a later session lacks them, but not for an earlier one", () => {
  const { channels, headline } = statusOf([...EVERY_CHANNEL, alone(START + 60_000)]);
  expect(headline).toBe("1 of 4 channels is arriving, and 3 have stopped");
  expect(channels.find(({ channel }) => channel === "hooks").summary).toMatch(
    /^Stopped, and missed the latest session/,
  );
  expect(statusOf([...EVERY_CHANNEL, alone(START - HOUR)]).headline).toBe("Every channel is arriving");
});

test("days with no work are not told as arriving, nor as stopped", () => {
  expect(statusOf(EVERY_CHANNEL, Date.now() + 73 * HOUR).headline).toBe("Every channel was arriving 3 days ago");
});

test("a channel can stop within a session, and another agent's sessions do not count against it", () => {
  const session = (harness, from, to, channels) => ({ harness, startedAt: from * HOUR, endedAt: to * HOUR, channels });
  const fed = session("claude-code", 1, 3, ["hooks"]);
  expect(sessionsMissed("hooks", 2 * HOUR, [fed])).toBe(1);
  expect(sessionsMissed("hooks", 3 * HOUR, [session("codex", 4, 5, ["transcript"]), fed])).toBe(0);
});
