import { useEffect, useEffectEvent } from "react";

/** Single-key shortcuts for the whole page. Typing, and a control's own keys, are left alone. */
export function useKeys(actions: Record<string, () => void>): void {
  const onKey = useEffectEvent((event: KeyboardEvent): void => {
    const action = actions[event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey || !(event.target instanceof Element)) return;
    const isActivation = event.key === " " || event.key === "Enter";
    if (event.target.closest(isActivation ? "input, select, a, button" : "input, select")) return;
    event.preventDefault();
    action();
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent): void => onKey(event);
    window.addEventListener("keydown", listener);
    return () => window.removeEventListener("keydown", listener);
  }, []);
}
