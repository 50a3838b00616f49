// The rows of the search dialog, in groups.

import {
  ChevronsDown,
  CircleHelp,
  FileText,
  GitCommitHorizontal,
  List,
  type LucideIcon,
  Sparkle,
  User,
  Wrench,
} from "lucide-react";
import type { ReactNode } from "react";
import {
  type FoundLine,
  type FoundSession,
  SEARCH_PAGE,
  type SearchHit,
  type SearchReach,
  type SearchResults,
} from "@/core/analysis/why/search";
import { blamePath, sessionPath, whyPath } from "@/core/model/paths";
import { formatDate, shortTool } from "@/core/util/format";
import { baseName } from "@/core/util/text";
import { Marked } from "../text/marked";

const COMMIT_OR_LINE = /^[\da-f]{7,64}$|\S:\d+$/i;
const PATH = /^\S*[\\/]|\.\w{1,10}$/;
const ICONS: Record<SearchHit["kind"], LucideIcon> = { prompt: User, answer: Sparkle, call: Wrench };

export interface Choice {
  /** An address, or how much more to ask for. */
  to: string | SearchReach;
  icon: LucideIcon;
  kind?: string;
  text: ReactNode;
  aside?: string;
  /** A head's hits follow it. */
  level?: "head" | "hit";
}

export interface Group {
  name: string;
  choices: Choice[];
}

function questions(text: string): Group {
  const why = { to: whyPath(text), icon: CircleHelp, kind: "why", text: `Where did “${text}” come from?` };
  const blame = { to: blamePath(text), icon: GitCommitHorizontal, kind: "blame", text: `Which session wrote ${text}?` };
  return {
    name: "Questions",
    choices: COMMIT_OR_LINE.test(text) ? [blame, why] : PATH.test(text) ? [why, blame] : [why],
  };
}

function ofSession(
  { session, title, project, startedAt, inTitle, hits, hasMore }: FoundSession,
  reach: SearchReach,
): Group {
  const choices: Choice[] = [
    {
      to: sessionPath(session),
      icon: List,
      text: <Marked text={title} matches={inTitle ? [inTitle] : []} />,
      aside: [project && baseName(project), formatDate(startedAt)].filter(Boolean).join(" · "),
      level: "head",
    },
    ...hits.map(
      ({ kind, tool, step, excerpt, match }): Choice => ({
        to: sessionPath(session, step),
        icon: ICONS[kind],
        kind: tool ? shortTool(tool) : kind,
        text: <Marked text={excerpt} matches={[match]} />,
        level: "hit",
      }),
    ),
  ];
  const to = { ...reach, unfolded: [...reach.unfolded, session] };
  if (hasMore) choices.push({ to, icon: ChevronsDown, text: "Show all in this session", level: "hit" });
  return { name: title, choices };
}

function ofLine({ path, line, session, excerpt, match }: FoundLine, text: string): Choice {
  const aside = `${path.split(/[\\/]/).slice(-2).join("/")}:${line}`;
  return {
    to: whyPath(text, session),
    icon: FileText,
    kind: "instruction",
    text: <Marked text={excerpt} matches={[match]} />,
    aside,
  };
}

/** Whatever was left out has a row that says so, and fetches it. */
export function groupsFor(text: string, reach: SearchReach, results?: SearchResults): Group[] {
  if (text === "") return [];
  if (!results) return [questions(text)];
  const more = (noun: string): Choice => ({
    to: { ...reach, limit: reach.limit * 2 + SEARCH_PAGE },
    icon: ChevronsDown,
    text: `Show more ${noun}`,
  });
  const lines = results.instructions.map((line) => ofLine(line, text));
  return [
    questions(text),
    ...results.asked.map((own) => ofSession(own, reach)),
    { name: "Instructions", choices: results.hasMoreInstructions ? [...lines, more("instructions")] : lines },
    ...results.others.map((own) => ofSession(own, reach)),
    { name: "More", choices: results.hasMoreSessions ? [more("sessions")] : [] },
  ].filter(({ choices }) => choices.length > 0);
}
