import { formatAge, formatDate } from "@/core/util/format";
import { DAY_MS } from "@/core/views/start-page/days";

export function formatWhen(at: number, now: number): string {
  return now - at < DAY_MS ? formatAge(now - at) : formatDate(at);
}
