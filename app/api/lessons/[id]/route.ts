import { store } from "@/app/store";
import { FORMS } from "@/core/analysis/lessons/learn/lesson";
import { object, parseJson, text } from "@/core/util/json";
import { hasBacklog } from "@/db/evidence/waiting";
import { isProjectWaiting, TOO_EARLY_TO_TRY } from "@/db/queries/readiness";
import { knownProjects } from "@/db/sessions/scans";

/** These may be emptied. */
const anyText = (value: unknown): string | undefined => (typeof value === "string" ? value : undefined);

/** Drafts the lesson of an alert, or of a finding in `project`. With the `digest` of a draft that the user confirmed, it writes it. */
export async function POST(request: Request, { params }: { params: Promise<{ id: string }> }): Promise<Response> {
  const body = object(parseJson(await request.text()));
  const topic = { id: (await params).id, project: text(body.project) };
  if (topic.project !== undefined && !knownProjects(store()).includes(topic.project))
    return Response.json({ problem: "Reins does not know that project. Run reins gc in it once." });
  if (topic.project === undefined ? hasBacklog(store()) : isProjectWaiting(store(), topic.project))
    return Response.json({ problem: TOO_EARLY_TO_TRY });
  const edits = {
    form: FORMS.find((form) => form === body.form),
    symptom: text(body.symptom),
    cause: text(body.cause),
    rightWay: text(body.rightWay),
    pattern: anyText(body.pattern),
    line: anyText(body.line),
  };
  const digest = text(body.digest);
  // Next.js loads every route as it starts, and the checks are large.
  const { draftLesson, writeLesson } = await import("@/collector/actions/learn");
  return Response.json(digest ? writeLesson(store(), topic, edits, digest) : draftLesson(store(), topic, edits));
}
