import { driftHeadline, signEffect, signFound } from "../../core/model/drift";
import type { Session } from "../../core/model/session";
import { roundLabels } from "../../core/model/timeline";
import {
  type ClientVersion,
  DRIFT_ADVICE,
  type DriftReport,
  quietSentence,
  shownVersions,
  uncheckedSentence,
  versionName,
  versionSummary,
} from "../../core/views/drift";
import { harmless, paint } from "./terminal";

export function sessionDriftLines(session: Session): string[] {
  const { drift } = session;
  if (!drift) return [];
  const labels = roundLabels(session);
  const signs = drift.signs.map((sign) => {
    const label = labels.get(sign.round ?? "");
    return `  ${signFound(sign)}${label ? `, from round ${label}` : ""}. ${signEffect(sign)}`;
  });
  return [driftHeadline(drift), ...signs].map((line) => paint(signs.length > 0 ? "yellow" : "dim", harmless(line)));
}

function versionLines(own: ClientVersion, reins: string): string[] {
  const mark = own.signs.length > 0 ? paint("yellow", "!") : paint("dim", "·");
  return [
    `${mark} ${paint("bold", harmless(versionName(own)))}  ${harmless(versionSummary(own))}`,
    ...own.signs.flatMap((sign) => [
      harmless(`    ${signFound(sign)}. ${signEffect(sign)}`),
      paint("dim", harmless(`      ${reins} show ${sign.session}`)),
    ]),
  ];
}

/** `reins` is what runs Reins in the user's terminal. */
export function driftLines(report: DriftReport, reins: string): string[] {
  const [quiet, unchecked] = [quietSentence(report), uncheckedSentence(report)];
  const { shown, more } = shownVersions(report);
  const lines = [
    ...shown.flatMap((own) => versionLines(own, reins)),
    ...(more ? [paint("dim", `· ${more}`)] : []),
    ...(quiet ? [`${paint("green", "✓")} ${quiet}`] : []),
    ...(unchecked ? [paint("dim", `· ${unchecked}`)] : []),
    ...(report.versions.some(({ signs }) => signs.length > 0) ? [DRIFT_ADVICE] : []),
  ];
  return lines.length > 0 ? ["", "Client versions:", ...lines.map((line) => `  ${line}`)] : [];
}
