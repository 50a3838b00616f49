import { SearchX } from "lucide-react";
import Form from "next/form";
import type { ReactNode } from "react";
import type { Candidate, Partners } from "@/core/analysis/compare/partners";
import { comparePath } from "@/core/model/paths";
import { Link } from "../ui/link";
import { Page } from "../ui/page";
import { Placeholder } from "../ui/placeholder";
import { Section } from "../ui/section";
import { soFar } from "../ui/so-far";
import { SessionFacts } from "./session-facts";
import { Notes, SideTag } from "./sides";

const MAX_IN_GROUP = 20;

interface PickerProps {
  own?: Candidate;
  words: string;
  groups: Partners[];
  /** Some sessions are still to be read. */
  isPartial: boolean;
}

export function PartnerPicker({ own, words, groups, isPartial }: PickerProps): ReactNode {
  return (
    <Page className="max-w-4xl space-y-4 px-4 py-6">
      <h1 className="font-semibold text-base">{own ? "Compare it with which session?" : "Compare which session?"}</h1>
      {own && (
        <div className="space-y-0.5 rounded-lg border bg-panel px-3 py-2">
          <p className="flex items-center gap-2 font-medium">
            <SideTag side="a" /> <span className="truncate">{own.title}</span>
          </p>
          <SessionFacts session={own} />
        </div>
      )}
      <Form action="/compare" replace className="flex gap-2">
        {own && <input type="hidden" name="a" value={own.id} />}
        <input
          type="search"
          name="q"
          defaultValue={words}
          aria-label="Find a session"
          placeholder="Title, prompt, project, model or id"
          className="control flex-1"
        />
        <button type="submit" className="control">
          Find
        </button>
      </Form>
      {groups.length === 0 && (
        <Placeholder
          icon={SearchX}
          title={(words ? "No session matches" : "No other session is on record") + soFar(isPartial)}
        />
      )}
      {groups.map(({ title, sessions }) => (
        <Section key={title} title={title}>
          {sessions.slice(0, MAX_IN_GROUP).map((session) => (
            <Link
              key={session.id}
              href={own ? comparePath(own.id, session.id) : comparePath(session.id)}
              className="block px-3 py-1.5 hover:bg-hover"
            >
              <span className="block truncate font-medium">{session.title}</span>
              <SessionFacts session={session} />
            </Link>
          ))}
          {sessions.length > MAX_IN_GROUP && (
            <Notes same={`Search to find the other ${sessions.length - MAX_IN_GROUP}${soFar(isPartial)}.`} />
          )}
        </Section>
      ))}
    </Page>
  );
}
