import { formatAge, formatDate } from "@/core/format";
import { DAY_MS } from "@/core/overview/days";

export function formatWhen(at: number, now: number): string {
  return now - at < DAY_MS ? formatAge(now - at) : formatDate(at);
}
