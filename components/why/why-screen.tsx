import type { ReactNode } from "react";
import type { Why } from "@/core/analysis/why";
import { whyPath } from "@/core/model/paths";
import type { Summary } from "@/core/model/session";
import { Link } from "../ui/link";
import { Page } from "../ui/page";
import { QueryForm } from "../ui/query-form";
import { ReadSoFar } from "../ui/so-far";
import { WhyResults } from "./why-results";

interface WhyProps {
  text: string;
  /** The one session that is searched. */
  session?: Summary;
  limit: number;
  result?: Why;
  /** Some sessions are still to be read. */
  isPartial: boolean;
  note?: string;
}

const EXAMPLES = ["Co-Authored-By", "run the tests", "git status"];

/** Backticks mark the names of settings. */
function Sentence({ text }: { text: string }): ReactNode {
  return text.split(/`(\w+)`/).map((part, index) =>
    index % 2 === 0 ? (
      part
    ) : (
      <code key={index} className="rounded bg-hover px-1 font-mono text-sm">
        {part}
      </code>
    ),
  );
}

export function WhyScreen({ text, session, limit, result, isPartial, note }: WhyProps): ReactNode {
  return (
    <Page className="max-w-4xl space-y-4 px-4 py-8">
      <QueryForm
        action="/why"
        text={text}
        label="Text to trace"
        placeholder="A rule, a phrase, a file name…"
        submit="Trace it"
      >
        {session && <input type="hidden" name="session" value={session.id} />}
      </QueryForm>
      {session && (
        <p className="flex gap-2 text-soft">
          <span className="truncate">In the session “{session.title}”.</span>
          <Link href={whyPath(text)} prefetch="auto" className="shrink-0 text-accent hover:underline">
            Search all sessions
          </Link>
        </p>
      )}
      {note && <p className="text-warn">{note}</p>}
      {result ? (
        <>
          <h1 className="py-1 font-medium text-base leading-relaxed wrap-anywhere">
            {isPartial && <ReadSoFar />}
            <Sentence text={result.answer} />
          </h1>
          <WhyResults result={result} />
          {result.hasMore && (
            <Link href={`${whyPath(text)}&limit=${limit * 4}`} prefetch="auto" scroll={false} className="control">
              Search older sessions too
            </Link>
          )}
        </>
      ) : (
        <div className="space-y-2 pt-6 text-soft">
          <h1 className="font-semibold text-ink text-lg">Why did it follow that rule, or ignore it?</h1>
          <p>
            Give any text. Reins finds the file and line, hook or built-in reminder that put it before the model. If it
            is in your harness but was never sent, Reins says why.
          </p>
          <p className="flex gap-3">
            Try{" "}
            {EXAMPLES.map((example) => (
              <Link key={example} href={whyPath(example)} className="text-accent hover:underline">
                {example}
              </Link>
            ))}
          </p>
          <p>
            For code rather than instructions,{" "}
            <Link href="/blame" className="text-accent underline">
              find the session that wrote a commit, a file or a line
            </Link>
            .
          </p>
        </div>
      )}
    </Page>
  );
}
