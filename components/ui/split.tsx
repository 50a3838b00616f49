import {
  type FocusEvent,
  type KeyboardEvent,
  type PointerEvent,
  type ReactNode,
  useEffect,
  useRef,
  useState,
} from "react";
import { useKeys } from "../hooks/use-keys";

const [LEAST, MOST, KEY_STEP] = [20, 70, 4];

interface SplitProps {
  /** The first pane's share of the width, in percent, until the line between them is moved. */
  share: number;
  children: [ReactNode, ReactNode];
}

const LIST = '[role="listbox"]';

/** For a row of the list. Rows come and go as it scrolls, and would take the focus with them. */
export function keepFocus({ target, currentTarget }: FocusEvent): void {
  if (target === currentTarget) currentTarget.closest<HTMLElement>(LIST)?.focus({ preventScroll: true });
}

/** A list and its detail side by side, or on a narrow screen one above the other. */
export function Split({ share: initial, children: [first, second] }: SplitProps): ReactNode {
  const [share, setShare] = useState(initial);
  const panes = useRef<HTMLDivElement>(null);
  // The keyboard starts in the list, so that the detail is the next stop and not the thirtieth.
  useEffect(() => {
    if (!document.activeElement?.closest("input, select, textarea, dialog"))
      panes.current?.querySelector<HTMLElement>(LIST)?.focus({ preventScroll: true });
  }, []);
  useKeys({
    d() {
      const detail = panes.current?.lastElementChild;
      if (!(detail instanceof HTMLElement)) return;
      const scroller = detail.querySelector<HTMLElement>('[tabindex="0"]') ?? detail;
      (detail.contains(document.activeElement) ? panes.current?.querySelector<HTMLElement>(LIST) : scroller)?.focus();
    },
  });
  const moveTo = (wanted: number): void => setShare(Math.max(LEAST, Math.min(MOST, wanted)));
  const drag = ({ currentTarget, pointerId, clientX }: PointerEvent): void => {
    if (currentTarget.hasPointerCapture(pointerId)) moveTo((100 * clientX) / innerWidth);
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const step = { ArrowLeft: -KEY_STEP, ArrowRight: KEY_STEP }[event.key];
    if (!step) return;
    event.preventDefault();
    moveTo(share + step);
  };
  return (
    <div
      ref={panes}
      className="min-h-0 flex-1 border-t max-md:flex max-md:flex-col max-md:*:flex-1 md:grid md:grid-rows-[minmax(0,1fr)]"
      style={{ gridTemplateColumns: `${share}% 1px minmax(0,1fr)` }}
    >
      {first}
      <hr
        tabIndex={0}
        aria-label="Width of the panes"
        aria-orientation="vertical"
        aria-valuemin={LEAST}
        aria-valuemax={MOST}
        aria-valuenow={Math.round(share)}
        onPointerDown={({ currentTarget, pointerId }) => currentTarget.setPointerCapture(pointerId)}
        onPointerMove={drag}
        onDoubleClick={() => setShare(initial)}
        onKeyDown={onKeyDown}
        className="relative z-10 h-auto cursor-col-resize touch-none select-none overflow-visible border-0 bg-line outline-offset-0 after:absolute after:inset-y-0 after:-right-1.5 after:left-0 hover:bg-accent max-md:hidden"
      />
      {second}
    </div>
  );
}
