// The sessions that wrote a commit, a file or a line.

import { GitCommitHorizontal, Pencil } from "lucide-react";
import type { ReactNode } from "react";
import { describeStep, howKnown } from "@/core/analysis/blame/answer";
import type { Author, Blame, BlameStep } from "@/core/analysis/blame/vocabulary";
import { blamePath, sessionPath } from "@/core/model/paths";
import { baseName, preview } from "@/core/util/text";
import { CommandLine } from "../ui/command-line";
import { Link } from "../ui/link";
import { Page } from "../ui/page";
import { QueryForm } from "../ui/query-form";
import { ReadSoFar } from "../ui/so-far";
import { Badge, MarkLine } from "../ui/status";
import { Time } from "../ui/time";

interface BlameProps {
  text: string;
  projects: string[];
  project?: string;
  blame?: Blame;
  problem?: string;
  /** Some sessions are still to be read. */
  isPartial: boolean;
}

function Asked({ blame: { target, project } }: { blame: Blame }): ReactNode {
  const { kind, path = "", line, text, commit, isUncommitted } = target;
  const link = (asked: string, label: string): ReactNode => (
    <Link href={blamePath(asked, project)} className="shrink-0 text-accent hover:underline">
      {label}
    </Link>
  );
  return (
    <div className="divide-y divide-line/60 rounded-lg border bg-panel empty:hidden">
      {kind === "line" && (
        <div className="flex items-baseline gap-3 px-3 py-2">
          <span className="code text-faint">{line}</span>
          <code className="code min-w-0 flex-1 wrap-anywhere">{preview(text ?? "", 400)}</code>
          {link(path, "Whole file")}
        </div>
      )}
      {(commit || isUncommitted) && (
        <div className="flex items-baseline gap-2 px-3 py-2">
          <GitCommitHorizontal size={14} className="shrink-0 self-center text-faint" />
          {commit && <code className="code shrink-0 text-soft">{commit.hash.slice(0, 7)}</code>}
          <span className="min-w-0 flex-1 wrap-anywhere">{commit ? commit.subject : "Not committed yet"}</span>
          {commit?.at && <Time at={commit.at} className="shrink-0 text-faint text-xs tabular-nums" />}
          {commit && kind === "line" && link(commit.hash.slice(0, 12), "Whole commit")}
        </div>
      )}
    </div>
  );
}

function Step({ session, step }: { session: string; step: BlameStep }): ReactNode {
  const Icon = step.committed ? GitCommitHorizontal : Pencil;
  return (
    <Link href={sessionPath(session, { round: step.round })} className="block space-y-0.5 px-3 py-2 hover:bg-hover">
      <p className="border-l-2 border-l-by-human pl-2 wrap-anywhere">{step.prompt || "No prompt is on record."}</p>
      {step.steer && <MarkLine mark={{ kind: "steer", text: step.steer }} />}
      <p className="flex items-baseline gap-1.5 text-soft text-xs">
        <Icon size={12} className="shrink-0 translate-y-0.5" />
        <span className="min-w-0 flex-1 wrap-anywhere">{describeStep(step)}</span>
        <Time at={step.at} className="shrink-0 text-faint tabular-nums" />
      </p>
    </Link>
  );
}

function AuthorCard({ author, blame }: { author: Author; blame: Blame }): ReactNode {
  const { session, round, title, certainty, steps } = author;
  return (
    <section aria-label={title} className="divide-y divide-line/60 overflow-hidden rounded-lg border">
      <header className="flex items-center gap-2 bg-panel px-3 py-1.5">
        <h2 className="min-w-0 flex-1 truncate font-medium">
          <Link href={sessionPath(session, { round })} className="hover:underline">
            {title}
          </Link>
        </h2>
        <span className="text-faint text-xs max-sm:hidden">{howKnown(author, blame.target)}</span>
        <Badge tone={certainty === "reported" ? "good" : "quiet"}>{certainty}</Badge>
      </header>
      {steps.map((step) => (
        <Step key={step.round} session={session} step={step} />
      ))}
    </section>
  );
}

export function BlameScreen({ text, projects, project, blame, problem, isPartial }: BlameProps): ReactNode {
  return (
    <Page className="max-w-4xl space-y-4 px-4 py-8">
      <QueryForm
        action="/blame"
        text={text}
        label="Commit, file or line"
        placeholder="A commit, a path, or path:line"
        submit="Find its sessions"
      >
        {projects.length > 1 && (
          <select name="project" aria-label="Project" defaultValue={project ?? ""} className="control h-9 max-w-48">
            <option value="">Any project</option>
            {projects.map((known) => (
              <option key={known} value={known} title={known}>
                {baseName(known)}
              </option>
            ))}
          </select>
        )}
      </QueryForm>
      {problem && <p className="text-warn wrap-anywhere">{problem}</p>}
      {blame ? (
        <>
          <div className="pt-1">
            <p className="text-faint text-xs">{baseName(blame.project)}</p>
            <h1 className="font-medium text-base leading-relaxed wrap-anywhere">
              {isPartial && <ReadSoFar />}
              {blame.answer}
            </h1>
          </div>
          <Asked blame={blame} />
          {blame.authors.map((author) => (
            <AuthorCard key={author.session} author={author} blame={blame} />
          ))}
        </>
      ) : (
        <div className="space-y-2 pt-6 text-soft">
          <h1 className="font-semibold text-ink text-lg">Which session wrote this, and who asked for it?</h1>
          <p>
            Give a commit, or a file's path from the root of its repository, with or without a line. Reins names the
            sessions that wrote it, also after a rebase or a squash. A terminal gives the same answer:
          </p>
          <CommandLine command="reins blame HEAD" />
        </div>
      )}
    </Page>
  );
}
