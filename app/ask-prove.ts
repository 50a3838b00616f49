import type { AskProve } from "@/components/prove/asking";
import { PROVE_ROUTE } from "@/core/analysis/prove/vocabulary";
import { errorMessage } from "@/core/util/text";
import { request } from "./get-json";

export const askProve: AskProve = async (asked, hear, signal) => {
  try {
    const response = await request(PROVE_ROUTE, { method: "POST", body: JSON.stringify(asked), signal });
    if (!response.body) throw new Error("Reins sent no answer.");
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    let rest = "";
    for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
      const lines = (rest + chunk.value).split("\n");
      rest = lines.pop() ?? "";
      for (const line of lines) hear(JSON.parse(line));
    }
  } catch (error) {
    if (!signal?.aborted) hear({ problem: errorMessage(error) });
  }
};
