// What stands for a secret, and how a text that has it is compared.

import { fitsPieces } from "./text";

export const MASK = "[masked]";

/** Whether a text that Reins keeps masked, such as a line of a harness file, is this one as far as can be told. */
export function fitsMasked(masked: string, text: string): boolean {
  return masked === text || (masked.includes(MASK) && fitsPieces(masked.split(MASK), text));
}

const SECRET_NAME = /auth|key|token|secret|passw|credential|cookie|signature|assertion|bearer|jwt|^(sig|code|pwd)$/i;

export function isSecretName(name: string): boolean {
  return SECRET_NAME.test(name);
}
