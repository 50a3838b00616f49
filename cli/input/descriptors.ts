import { inheritedDescriptors } from "../../collector/run/inherited";

/** Looked up as the command loads. */
export const INHERITED: readonly number[] = process.argv[2] === "run" ? inheritedDescriptors() : [];
