import { store } from "@/app/store";
import { draftLesson, writeLesson } from "@/collector/actions/learn";
import { FORMS } from "@/core/analysis/lessons/learn/lesson";
import { object, parseJson, text } from "@/core/util/json";

/** Drafts a lesson. With the `digest` of a draft that the user confirmed, it writes it. */
export async function POST(request: Request, { params }: { params: Promise<{ alert: string }> }): Promise<Response> {
  const { alert } = await params;
  const body = object(parseJson(await request.text()));
  const edits = {
    form: FORMS.find((form) => form === body.form),
    symptom: text(body.symptom),
    cause: text(body.cause),
    rightWay: text(body.rightWay),
    pattern: typeof body.pattern === "string" ? body.pattern : undefined,
  };
  const digest = text(body.digest);
  return Response.json(digest ? writeLesson(store(), alert, edits, digest) : draftLesson(store(), alert, edits));
}
