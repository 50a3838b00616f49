// Each round's cost against the client's, and in the capture that is about prices each session's too.

const isSame = (a, b) => Math.abs(a - b) < 1e-9;

export function checkCosts({ name, truth, stream }, sessions, tally) {
  for (const { id, reportedCost, computedCost } of sessions.flatMap(({ rounds }) => rounds)) {
    if (computedCost === undefined) continue;
    const label = `${name} ${id}: $${computedCost}, not $${reportedCost}`;
    tally.require("cost worked out as the client's", isSame(computedCost, reportedCost), label);
  }
  if (truth.scenario !== "prices") return;
  const results = stream.map((row) => (row.type ? row : row.event)).filter((row) => row?.type === "result");
  if (results.length === 0) tally.faults.push(`${name} has no result to compare costs with`);
  for (const { session_id, total_cost_usd } of results) {
    const cost = sessions.find(({ id }) => id === session_id)?.cost;
    const label = `${name} ${session_id}: $${cost}, not $${total_cost_usd}`;
    tally.require("session's cost as the client's", isSame(cost, total_cost_usd), label);
  }
}
