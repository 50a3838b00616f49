// What it cost to send an instruction file, for `reins rules` and `reins gc` alike.

import type { InstructionWindow } from "../../model/rules";
import { added, multiplied, type Sending } from "../../model/waste";
import { sum } from "../../util/collections";
import { sentName } from "./history";

export function sendingOf(windows: InstructionWindow[], path: string): Sending {
  const holding = windows.flatMap((window) => {
    const name = sentName(window, path);
    return name ? { ...window, size: window.tokens[name] ?? 0 } : [];
  });
  const amounts = holding.map(({ perToken, size }) => multiplied(perToken, size));
  return { ...added(amounts), requests: sum(holding, ({ requests }) => requests) };
}
