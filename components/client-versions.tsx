import { CircleCheck, CircleDashed, Info, TriangleAlert } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { signEffect, signFound } from "@/core/model/drift";
import { sessionPath } from "@/core/model/paths";
import { plural } from "@/core/util/format";
import {
  type ClientVersion,
  DRIFT_ADVICE,
  type DriftReport,
  quietSentence,
  shownVersions,
  uncheckedSentence,
  versionName,
  versionSummary,
} from "@/core/views/drift";

function VersionRow({ own }: { own: ClientVersion }): ReactNode {
  const hasSigns = own.signs.length > 0;
  return (
    <li className="flex gap-3 p-4">
      {hasSigns ? (
        <TriangleAlert size={18} aria-label="Shows changes" className="shrink-0 text-warn" />
      ) : (
        <Info size={18} aria-label="Newer" className="shrink-0 text-faint" />
      )}
      <div className="min-w-0 flex-1 space-y-2">
        <div className="flex flex-wrap justify-between gap-x-4">
          <h3 className="font-medium wrap-anywhere">{versionName(own)}</h3>
          <span className="text-faint">{versionSummary(own)}</span>
        </div>
        {own.signs.map((sign) => (
          <div key={`${sign.kind} ${sign.name}`} className="flex justify-between gap-4">
            <p className="min-w-0 wrap-anywhere">
              {signFound(sign)}. <span className="block text-soft">{signEffect(sign)}</span>
            </p>
            <Link
              href={sessionPath(sign.session, sign.round ? { round: sign.round } : {})}
              className="shrink-0 text-accent hover:underline"
            >
              {sign.sessions > 1 ? `Latest of ${plural(sign.sessions, "session")}` : "Show"}
            </Link>
          </div>
        ))}
      </div>
    </li>
  );
}

export function ClientVersions({ report }: { report: DriftReport }): ReactNode {
  const [quiet, unchecked] = [quietSentence(report), uncheckedSentence(report)];
  const { shown, more } = shownVersions(report);
  if (!quiet && !unchecked && report.versions.length === 0) return null;
  return (
    <section className="space-y-3">
      <h2 className="font-semibold text-sm">Client versions</h2>
      <p className="text-soft">
        Agents change often, so Reins checks its reading against their own hashes, settings and costs, where those are
        on record. {report.versions.some(({ signs }) => signs.length > 0) && DRIFT_ADVICE}
      </p>
      <ul aria-label="Client versions" className="divide-y rounded-lg border">
        {shown.map((own) => (
          <VersionRow key={versionName(own)} own={own} />
        ))}
        {quiet && (
          <li className="flex gap-3 p-4">
            <CircleCheck size={18} className="shrink-0 text-good" />
            {quiet}
          </li>
        )}
        {unchecked && (
          <li className="flex gap-3 p-4 text-soft">
            <CircleDashed size={18} className="shrink-0 text-faint" />
            {unchecked}
          </li>
        )}
      </ul>
      {more && <p className="text-faint text-xs">{more}</p>}
    </section>
  );
}
