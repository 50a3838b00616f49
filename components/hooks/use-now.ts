import { useEffect, useState } from "react";

/** A session that did something this recently is shown as active. */
export const ACTIVE_MS = 90_000;

export function useNow(): number {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 15_000);
    return () => clearInterval(timer);
  }, []);
  return now;
}
