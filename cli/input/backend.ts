// What `reins export` and `reins serve --forward` share.

import { type Backend, type BackendOptions, backendAt, isOwnAddress } from "../../collector/export/backend";
import { errorMessage } from "../../core/util/text";
import { UsageError } from "../output/terminal";

export function chooseBackend(address: string, flag: string, options: BackendOptions): Backend {
  try {
    return backendAt(address, flag, options, process.env);
  } catch (error) {
    throw new UsageError(errorMessage(error));
  }
}

export async function refuseOwnAddress(backend: Backend, flag: string, own: string[]): Promise<void> {
  const ports = own.map((url) => Number(new URL(url).port || 80));
  if (await isOwnAddress(backend, ports))
    throw new UsageError(`${flag} is this Reins' own address. Name your tracing backend instead.`);
}
