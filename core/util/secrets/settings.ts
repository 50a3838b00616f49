import { isSecretName } from "../masked-text";
import { jsonMasker } from "./files";

const PLAIN_VARIABLE = /^(\d{1,9}|true|false|)$/;

/** Masks a JSON settings file. A variable or a header may hold a secret under any name, so only switches are kept. */
export const maskSettings = jsonMasker((value, path) => {
  const isVariable = path.some((key) => /^(env|headers)$/i.test(String(key))) && !PLAIN_VARIABLE.test(value);
  return isVariable || isSecretName(String(path.at(-1) ?? ""));
});
