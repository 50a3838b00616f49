/** A page adds `orNull` where a miss is no fault, as a browser logs every 404 as an error. */
export function notThere(request: Request, message: string): Response {
  return new URL(request.url).searchParams.has("orNull") ? Response.json(null) : new Response(message, { status: 404 });
}
