// What a scan could not check keeps the state that it had. Otherwise breaking a file would fix all that is wrong in it.

import type { Finding, Scan, Unchecked } from "../../model/health";
import { uniqueBy } from "../../util/collections";
import { folded, unfolded } from "./repeats";
import { compareFindings } from "./scan";

/** `earlier` is the last scan that was kept. Neither the result nor `scan` has its ignored findings set apart yet. */
export function withCarried(scan: Scan, earlier: Scan | undefined): Scan {
  const found = scan.findings.flatMap(unfolded);
  const unread = new Set(found.flatMap(({ isUnread, path }) => (isUnread ? path : [])));
  if (!earlier || (unread.size === 0 && !scan.failed)) return scan;
  // A hook's script is found through the settings that name it.
  const owners = new Map(earlier.parts.flatMap(({ path, files = [] }) => files.map((file) => [file, path])));
  const ids = new Set([...found, ...(scan.fixed ?? [])].map(({ id }) => id));
  const carried = [...earlier.findings, ...earlier.ignored.map(({ reason: _reason, ...finding }) => finding)]
    .flatMap(unfolded)
    .filter(({ id, isUnread }) => !ids.has(id) && !isUnread)
    .flatMap((finding): Finding[] => {
      const { path, waitsFor, check } = finding;
      const file = [path, waitsFor, owners.get(path)].find((own) => own !== undefined && unread.has(own));
      return file || scan.failed?.includes(check) ? [{ ...finding, waitsFor: file, repair: undefined }] : [];
    });
  const unchecked = carried.flatMap(({ check, waitsFor }): Unchecked[] =>
    waitsFor ? [{ check, needs: `a readable \`${waitsFor}\`, and until then the earlier findings stand` }] : [],
  );
  return {
    ...scan,
    findings: folded([...found, ...carried].sort(compareFindings)),
    unchecked: [...(scan.unchecked ?? []), ...uniqueBy(unchecked, ({ check, needs }) => check + needs)],
  };
}
