import { useEffect, useEffectEvent, useRef } from "react";

/** Single-key shortcuts for the whole page. Typing, and a control's own keys, are left alone. */
export function useKeys(actions: Record<string, () => void>): void {
  const clicked = useRef<Element | null>(null);
  const onKey = useEffectEvent((event: KeyboardEvent): void => {
    const action = actions[event.key];
    // On many layouts, [ and ] take AltGr, which Windows reports as Ctrl and Alt, or a Mac's Option key.
    const isChord = event.metaKey || ((event.ctrlKey || event.altKey) && !/^[[\]]$/.test(event.key));
    if (!action || isChord || event.defaultPrevented || !(event.target instanceof Element)) return;
    const isActivation = event.key === " " || event.key === "Enter";
    // A button keeps the focus after a click, but Space is its key only if the keyboard led there.
    if (
      event.target.closest("input, select, textarea, dialog") ||
      (isActivation && event.target !== clicked.current && event.target.closest("a, button"))
    )
      return;
    event.preventDefault();
    action();
  });
  useEffect(() => {
    const listening = new AbortController();
    const { signal } = listening;
    const onPointer = ({ target }: PointerEvent): void => {
      clicked.current = target instanceof Element ? target.closest("a, button") : null;
    };
    window.addEventListener("keydown", (event) => onKey(event), { signal });
    window.addEventListener("pointerdown", onPointer, { signal });
    return () => listening.abort();
  }, []);
}
