import { path, recall, remember } from "./event.mjs";

const WARN_FROM = 5;

const edits = recall("edits");
const count = (edits[path] ?? 0) + 1;
remember("edits", { ...edits, [path]: count });
if (count >= WARN_FROM) {
  const additionalContext = `That was edit ${count} of ${path}. If you are guessing, stop and find the cause first.`;
  console.log(JSON.stringify({ hookSpecificOutput: { hookEventName: "PostToolUse", additionalContext } }));
}
