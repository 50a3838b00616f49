import { CLAUDE_CODE } from "../harnesses/claude-code/common/names";
import { CODEX } from "../harnesses/codex/common/names";

/** The harnesses that have `readHook`. They are named apart, so that the thread that moves bytes need not load them. */
export const HOOK_SENDERS: readonly string[] = [CLAUDE_CODE, CODEX];
