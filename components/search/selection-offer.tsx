import { Search } from "lucide-react";
import { usePathname } from "next/navigation";
import { type ReactNode, useEffect, useState } from "react";
import { sessionIn, whyPath } from "@/core/model/paths";
import { startOf } from "@/core/util/text";
import { Link } from "../ui/link";

const MIN_CHARS = 2;
const MAX_CHARS = 300;
const SETTLE_MS = 200;
const OFFER_PX = { width: 220, height: 40 };

interface Offer {
  text: string;
  left: number;
  top: number;
}

function currentOffer(): Offer | undefined {
  const selection = getSelection();
  const text = startOf(selection?.toString().trim() ?? "", MAX_CHARS);
  if (!selection || selection.isCollapsed || text.length < MIN_CHARS) return undefined;
  const { left, bottom } = selection.getRangeAt(0).getBoundingClientRect();
  return {
    text,
    left: Math.min(left, innerWidth - OFFER_PX.width),
    top: Math.min(bottom + 6, innerHeight - OFFER_PX.height),
  };
}

/** Offers to trace whatever text is selected, on any page. */
export function SelectionOffer(): ReactNode {
  const path = usePathname();
  const [offer, setOffer] = useState<Offer>();
  useEffect(() => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    const update = (): void => {
      clearTimeout(timer);
      timer = setTimeout(() => setOffer(currentOffer()), SETTLE_MS);
    };
    const listening = new AbortController();
    for (const event of ["selectionchange", "scroll"])
      document.addEventListener(event, update, { capture: true, signal: listening.signal });
    return () => {
      clearTimeout(timer);
      listening.abort();
    };
  }, []);
  if (!offer) return null;
  const leave = (): void => {
    setOffer(undefined);
    getSelection()?.removeAllRanges();
  };
  return (
    <Link
      href={whyPath(offer.text, sessionIn(path))}
      onMouseDown={(event) => event.preventDefault()}
      onClick={leave}
      className="control fixed z-10 select-none text-ink shadow-lg"
      style={{ left: offer.left, top: offer.top }}
    >
      <Search size={13} />
      Where did this come from?
    </Link>
  );
}
