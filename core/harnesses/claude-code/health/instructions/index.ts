import type { Check } from "../../../../model/interfaces/check";
import { alwaysLoadedSize } from "./always-loaded-size";
import { deadReference } from "./dead-reference";
import { duplicateAgent } from "./duplicate-agent";
import { duplicateInstruction } from "./duplicate-instruction";
import { globMatchesNothing } from "./glob-matches-nothing";
import { misplacedSkill } from "./misplaced-skill";
import { unenforcedRedLine } from "./unenforced-red-line";
import { unknownAgent } from "./unknown-agent";
import { wrongFrontMatter } from "./wrong-front-matter";

export const INSTRUCTION_CHECKS: readonly Check[] = [
  deadReference,
  wrongFrontMatter,
  misplacedSkill,
  duplicateAgent,
  unknownAgent,
  globMatchesNothing,
  duplicateInstruction,
  alwaysLoadedSize,
  unenforcedRedLine,
];
