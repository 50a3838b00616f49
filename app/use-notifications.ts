import { useEffect, useEffectEvent, useRef, useState } from "react";
import type { ListedAlert } from "@/core/model/alerts";
import { alertPath } from "@/core/model/paths";
import { getJson } from "./get-json";

const STORAGE_KEY = "reins_notify";
const ANNOUNCED = { key: "reins_announced", kept: 200 };
const REFUSED =
  "Your browser does not let this page show notifications. Allow them in its settings for this site, then try again.";

/** Whether the user wants a notification for each new alert, and a way to switch that, which fails if refused. */
export function useNotifying(): [isNotifying: boolean, toggle: () => Promise<void>] {
  const [isNotifying, setNotifying] = useState(false);
  useEffect(
    () => setNotifying(localStorage.getItem(STORAGE_KEY) === "on" && Notification.permission === "granted"),
    [],
  );
  const toggle = async (): Promise<void> => {
    const isOn = !isNotifying;
    if (isOn && (await globalThis.Notification?.requestPermission()) !== "granted") throw new Error(REFUSED);
    localStorage.setItem(STORAGE_KEY, isOn ? "on" : "off");
    setNotifying(isOn);
  };
  return [isNotifying, toggle];
}

function notify(alert: ListedAlert): void {
  // A tab that was not listening hears of it long after another has shown it.
  const announced = localStorage.getItem(ANNOUNCED.key)?.split("\n") ?? [];
  if (announced.includes(alert.id)) return;
  localStorage.setItem(ANNOUNCED.key, [...announced.slice(-ANNOUNCED.kept), alert.id].join("\n"));
  // The tag keeps two tabs that hear of it at once from both showing it.
  const notification = new Notification(alert.session.title, { body: alert.message, tag: alert.id, icon: "/icon.svg" });
  notification.onclick = () => {
    window.focus();
    location.assign(alertPath(alert));
  };
}

/** The open alerts of recent sessions. Those that were there when the page opened are not announced. */
export function useRecentAlerts(revision: number, isNotifying: boolean): ListedAlert[] {
  const [recent, setRecent] = useState<ListedAlert[]>([]);
  const seen = useRef<Set<string>>(undefined);
  const take = useEffectEvent((alerts: ListedAlert[]) => {
    const known = seen.current;
    if (known && isNotifying) alerts.filter(({ id }) => !known.has(id)).forEach(notify);
    seen.current = new Set([...(known ?? []), ...alerts.map(({ id }) => id)]);
    setRecent(alerts);
  });
  useEffect(() => {
    const request = new AbortController();
    // The next revision asks again, and the bar already shows when the server is gone.
    getJson<ListedAlert[]>(`/api/alerts?revision=${revision}`, request.signal).then(take, () => undefined);
    return () => request.abort();
  }, [revision]);
  return recent;
}
