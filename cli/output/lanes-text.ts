import type { Session } from "../../core/model/session";
import type { Lane } from "../../core/model/team";
import { describeTeam } from "../../core/model/team";
import { formatCost, formatDuration } from "../../core/util/format";
import { preview } from "../../core/util/text";
import { describeLanes, isWork, parallelLanes, timeIn } from "../../core/views/lanes";
import { type TimeAxis, timeAxis } from "../../core/views/time-axis";
import { harmless, paint } from "./terminal";

const COLUMNS = 40;

/** Work is drawn over a wait. */
function track({ stretches }: Lane, { placeOf }: TimeAxis): string {
  const cells = Array<string>(COLUMNS).fill(" ");
  for (const stretch of [...stretches.filter((own) => !isWork(own)), ...stretches.filter(isWork)]) {
    const first = Math.min(COLUMNS - 1, Math.floor(placeOf(stretch.from) * COLUMNS));
    cells.fill(isWork(stretch) ? "█" : "·", first, Math.max(first + 1, Math.round(placeOf(stretch.to) * COLUMNS)));
  }
  return cells.join("");
}

export function laneLines(session: Session): string[] {
  const lanes = parallelLanes(session);
  const axis = timeAxis(lanes);
  const rows = lanes.map((lane) => {
    const waited = timeIn(lane, "person", "agents");
    const figures = [
      formatDuration(timeIn(lane, "model", "tools")),
      waited > 0 ? formatDuration(waited) : "",
      lane.cost === null ? "" : formatCost(lane.cost, Number(lane.isLowerBound)),
    ];
    const name = harmless(preview(`${lane.name} ${lane.description ?? ""}`, 50));
    return `${paint("magenta", track(lane, axis))}${figures.map((figure) => figure.padStart(9)).join("")}  ${name}`;
  });
  const heading =
    "█ working  · waiting".padEnd(COLUMNS) + ["worked", "waited", "cost"].map((word) => word.padStart(9)).join("");
  const members = session.team?.members.map(({ session: id, name = "lead" }) => harmless(`  ${name}: ${id}`)) ?? [];
  return [
    ...(session.team ? ["", harmless(describeTeam(session.id, session.team)), ...members] : []),
    ...(lanes.length > 0 ? ["", describeLanes(lanes), paint("dim", heading), ...rows] : []),
  ];
}
