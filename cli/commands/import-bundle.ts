import { closeSync, openSync, readFileSync, readSync, statSync } from "node:fs";
import { extname } from "node:path";
import { MAX_BUNDLE_BYTES, readBundle, TOO_LARGE } from "../../collector/actions/share/bundle";
import { describeMasking, EXTENSIONS } from "../../core/sharing/files/vocabulary";
import { errorMessage } from "../../core/util/text";
import { catchUp } from "../../db/derive";
import { storeEvidence } from "../../db/evidence";
import { readmit } from "../../db/evidence/gate";
import { sessionInTheWay } from "../../db/queries/share";
import { type Store, writing } from "../../db/store/connection";
import { tell } from "../output/terminal";

const GZIP = Buffer.of(0x1f, 0x8b);

/** By its name, or else by its start: no log that Reins reads is gzipped. */
export function isBundleFile(path: string): boolean {
  try {
    if (!statSync(path).isFile()) return false;
    if (EXTENSIONS.bundle.includes(extname(path).toLowerCase())) return true;
    const [file, start] = [openSync(path, "r"), Buffer.alloc(GZIP.length)];
    readSync(file, start);
    closeSync(file);
    return start.equals(GZIP);
  } catch {
    // Reading it as a transcript says what is wrong with it.
    return false;
  }
}

type Report = (message: string) => void;

/** Stores all of it or nothing. Gives the ids of its evidence, or nothing where it could not be read. */
export function takeBundle(
  store: Store,
  path: string,
  { warn, fail }: { warn: Report; fail: Report },
): { pieces: number[] } | undefined {
  try {
    if (statSync(path).size > MAX_BUNDLE_BYTES) throw new Error(TOO_LARGE);
    const { pieces, masked } = readBundle(readFileSync(path));
    catchUp(store);
    const stored = sessionInTheWay(store, pieces());
    if (stored?.isImported)
      throw new Error(
        `it overlaps with a session from another bundle. To replace that, erase it first, with reins prune --session ${stored.id}`,
      );
    if (stored) {
      warn(
        `${path} was not imported: it has records of session ${stored.id}, which was recorded here and stays as it is.`,
      );
      return { pieces: [] };
    }
    const ids = writing(store, () =>
      Array.from(pieces(), (piece) => {
        readmit(store, piece);
        return storeEvidence(store, piece, piece.run);
      }),
    );
    if (ids.includes(undefined)) warn(`${path}: its project is excluded in config.json, so its session was left out.`);
    else tell(`${path} is a bundle. Its sender's export says: ${describeMasking(masked())}`);
    return { pieces: ids.flatMap((id) => id ?? []) };
  } catch (error) {
    fail(`Cannot import ${path}: ${errorMessage(error).replace(/\.$/, "")}.`);
    return undefined;
  }
}
