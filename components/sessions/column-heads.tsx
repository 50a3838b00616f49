import { ArrowDown, ArrowUp } from "lucide-react";
import type { ReactNode } from "react";
import { orderOf, type SessionFilter, type Sort } from "@/core/views/session-filter";
import { Button } from "../ui/button";
import { COLUMNS, UNLESS_NARROW, WIDE_ONLY } from "./session-row";

const FIGURE = "flex-row-reverse";
const HEADS: { sort: Sort; name: string; by: string; look: string }[] = [
  { sort: "title", name: "Session", by: "title", look: "" },
  { sort: "files", name: "Outcome", by: "files changed", look: UNLESS_NARROW },
  { sort: "rounds", name: "Rounds", by: "rounds", look: FIGURE },
  { sort: "length", name: "Length", by: "length", look: `${FIGURE} ${WIDE_ONLY}` },
  { sort: "tokens", name: "Tokens", by: "tokens", look: `${FIGURE} ${WIDE_ONLY}` },
  { sort: "cost", name: "Cost", by: "cost", look: FIGURE },
  { sort: "active", name: "Last active", by: "last activity", look: FIGURE },
];

interface HeadsProps {
  filter: SessionFilter;
  onFilter(change: SessionFilter): void;
}

export function ColumnHeads({ filter, onFilter }: HeadsProps): ReactNode {
  const order = orderOf(filter);
  const Arrow = order.isAscending ? ArrowUp : ArrowDown;
  return (
    <fieldset
      aria-label="Sort by"
      className={`${COLUMNS} h-8 min-w-0 shrink-0 overflow-y-hidden border-b bg-panel text-faint text-xs [scrollbar-gutter:stable]`}
    >
      {HEADS.map(({ sort, name, by, look }) => {
        const isChosen = sort === order.by;
        return (
          <Button
            key={sort}
            title={`Sort by ${by}`}
            aria-pressed={isChosen}
            onClick={() =>
              onFilter({ sort: sort === "active" ? "" : sort, reverse: isChosen && !filter.reverse ? "1" : "" })
            }
            className={`relative flex h-7 items-center gap-1 whitespace-nowrap hover:text-ink aria-pressed:font-medium aria-pressed:text-ink ${look}`}
          >
            <span className="sr-only">Sort by </span>
            {name}
            {isChosen && (
              <Arrow
                size={12}
                role="img"
                aria-hidden={false}
                aria-label={order.isAscending ? "ascending" : "descending"}
                className="shrink-0"
              />
            )}
          </Button>
        );
      })}
    </fieldset>
  );
}
