// The model proposes three calls that need a say: a deny rule stops one, a hook another, and the user allows the third.

import { edit, point, read, round, run, type Script, user } from "../script";
import { passed, STAGING_GUARD } from "./shop";

export const DENIAL: Script = {
  scene: "denial",
  files: {
    "src/webhooks/payment.ts": `import { verify } from "./signature";

export async function onPayment(request: Request): Promise<Response> {
  const body = JSON.stringify(await request.json());
  if (!verify(body, request.headers.get("x-signature"), process.env.WEBHOOK_SECRET))
    return new Response("bad signature", { status: 401 });
  await markPaid(JSON.parse(body).order);
  return new Response("ok");
}
`,
  },
  steps: [
    user("Why do payment webhooks fail on staging?"),
    round(read("src/webhooks/payment.ts")),
    point("The signature check fails. The secret may be wrong, so I'll look at it.", {
      ...read(".env"),
      gate: "deny rule",
    }),
    round("I may not read `.env`. The logs should tell a wrong secret from a wrong body.", {
      ...run(
        "./scripts/logs staging --grep webhook",
        "09:12:04 webhook order=8812 status=200 name=Miller\n09:14:31 webhook order=8813 status=401 name=M\\u00fcller\n09:20:10 webhook order=8814 status=200 name=Okafor",
      ),
      gate: "approved",
    }),
    round(
      "Some get through, so the secret is right. The one that fails has an escaped letter, which parsing and printing again changes.",
      edit("src/webhooks/payment.ts", "JSON.stringify(await request.json())", "await request.text()"),
      run("npm test", passed(131)),
    ),
    round("Order 8813 is still marked as unpaid. I'll replay its event.", {
      ...run("npm run db:replay -- --env staging --order 8813"),
      gate: STAGING_GUARD,
    }),
    round(
      "The handler checked the signature against a re-encoded body, so any name with an umlaut failed. It now uses the bytes as they came.\n\nOrder 8813 is still unpaid on staging. A hook stopped me from replaying it, so that is your call:\n\n```sh\nnpm run db:replay -- --env staging --order 8813\n```",
    ),
  ],
};
