import { DAY_MS } from "@/core/util/days";
import { formatAge, formatDate } from "@/core/util/format";

export function formatWhen(at: number, now: number): string {
  return now - at < DAY_MS ? formatAge(now - at) : formatDate(at);
}
