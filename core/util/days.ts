// Days in the reader's time zone, as `2026-03-09`. Such names sort, and can be counted with, in any zone.

import { once } from "./collections";
import { formatDate } from "./format";

export const DAY_MS = 86_400_000;

export type DayOf = (at: number) => string;

/** Without a zone, or with one that this machine does not know, days are this machine's. */
export function daysIn(timeZone: string | undefined): DayOf {
  try {
    const format = new Intl.DateTimeFormat("sv", { timeZone: timeZone || undefined });
    return (at) => format.format(at).padStart(10, "0");
  } catch {
    return daysIn(undefined);
  }
}

export const ownZone = once((): string => Intl.DateTimeFormat().resolvedOptions().timeZone);

export function addDays(day: string, count: number): string {
  return new Date(Date.parse(day) + count * DAY_MS).toISOString().slice(0, 10);
}

export function daysBetween(first: string, last: string): number {
  return (Date.parse(last) - Date.parse(first)) / DAY_MS;
}

/** As `9 Mar`, or with `withYear` as `9 Mar 2026`. */
export function formatDay(day: string, withYear = false): string {
  const [, date, month, year] = new Date(day).toUTCString().split(" ");
  return `${Number(date)} ${month}${withYear ? ` ${year}` : ""}`;
}

export function formatDays(first: string, last: string): string {
  if (first === last) return formatDay(last, true);
  return `${formatDay(first, first.slice(0, 4) !== last.slice(0, 4))} to ${formatDay(last, true)}`;
}

export function localDay(at: number): string {
  return formatDate(at).slice(0, 10);
}

export function startOfDay(day: string): number {
  return new Date(`${day}T00:00`).getTime();
}

/** As `1 Feb to 2 Mar 2026`, in local time. */
export function formatPeriod({ from, to }: { from: number; to: number }): string {
  return formatDays(localDay(Math.max(from, 0)), localDay(to));
}
