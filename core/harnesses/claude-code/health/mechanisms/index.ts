import type { Check } from "../../../../model/interfaces/check";
import { deadMatcher } from "./dead-matcher";
import { hookCannotBlock } from "./hook-cannot-block";
import { hookMissingField } from "./hook-missing-field";
import { hookOutputLost } from "./hook-output-lost";
import { hookRelativePath } from "./hook-relative-path";
import { hookTimeoutUnit } from "./hook-timeout-unit";
import { hookUnsetVariable } from "./hook-unset-variable";
import { invalidSettings } from "./invalid-settings";
import { malformedPermissionRule } from "./malformed-permission-rule";
import { missingHookScript } from "./missing-hook-script";
import { shadowedPermissionRule } from "./shadowed-permission-rule";
import { unknownHookEvent } from "./unknown-hook-event";

export const MECHANISM_CHECKS: readonly Check[] = [
  invalidSettings,
  unknownHookEvent,
  deadMatcher,
  missingHookScript,
  hookRelativePath,
  hookUnsetVariable,
  hookMissingField,
  hookTimeoutUnit,
  hookCannotBlock,
  hookOutputLost,
  malformedPermissionRule,
  shadowedPermissionRule,
];
