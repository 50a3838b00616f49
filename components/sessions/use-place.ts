// Back returns to the row that was opened. The place is kept in the history's entry, so a link to the list starts at the top.

import { type RefObject, useEffect, useEffectEvent, useRef } from "react";

interface Place {
  session: string;
  /** How far the list was scrolled, and the page around it. */
  list: number;
  page: number;
}

/** `shown` names the filter whose rows are there, once they are. Gives the function to call on leaving. */
export function usePlace(
  scroller: RefObject<HTMLElement | null>,
  shown: string | undefined,
  mark: (session?: string) => void,
): (session: string) => void {
  const placed = useRef<string>(undefined);
  const goTo = useEffectEvent((place: Place | undefined): void => {
    scroller.current?.scrollTo({ top: place?.list ?? 0 });
    if (place) scroller.current?.closest("main")?.scrollTo({ top: place.page });
    mark(place?.session);
  });
  useEffect(() => {
    if (shown === undefined || shown === placed.current) return;
    // Until then, the user may have begun to scroll what the server sent.
    if (placed.current !== undefined) goTo(undefined);
    else if (history.state?.listPlace) goTo(history.state.listPlace);
    placed.current = shown;
  }, [shown]);
  return (session) => {
    const [list = 0, page = 0] = [scroller.current?.scrollTop, scroller.current?.closest("main")?.scrollTop];
    const listPlace: Place = { session, list, page };
    history.replaceState({ ...history.state, listPlace }, "");
  };
}
