import { download } from "@/collector/actions/share/download";
import { FORMAT_NAMES } from "@/core/sharing/files/vocabulary";
import { list, object, parseJson, text } from "@/core/util/json";
import { errorMessage } from "@/core/util/text";

export async function POST(request: Request): Promise<Response> {
  const body = object(parseJson(await request.text()));
  const format = FORMAT_NAMES.find((name) => name === body.format);
  const masking = { isMasked: body.isMasked !== false, hide: list(body.hide).map(String) };
  const headers = { "content-type": format ? "application/octet-stream" : "application/json" };
  return download({ session: text(body.session) ?? "", format, ...masking }, request.signal).then(
    (content) => new Response(content, { headers }),
    (error) => new Response(errorMessage(error), { status: 400 }),
  );
}
