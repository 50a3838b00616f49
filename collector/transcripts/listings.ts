import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { isTranscriptName, withoutExtension } from "./find";

/** File systems round times, so a folder that changed this recently may change again under the same time. */
const SETTLED_MS = 3000;

interface Listing {
  /** Of its logs and folders, without extensions. */
  names: string[];
  folders: string[];
  modifiedAt?: number;
}

/** Lists the same folders over and over, at the cost of one `stat` for each that has not changed. */
export class Listings {
  private readonly known = new Map<string, Listing>();

  of(folder: string): Listing | undefined {
    try {
      const stats = statSync(folder, { throwIfNoEntry: false });
      if (!stats?.isDirectory()) return undefined;
      const known = this.known.get(folder);
      if (known?.modifiedAt === stats.mtimeMs) return known;
      const entries = readdirSync(folder, { withFileTypes: true });
      const listing = {
        names: entries.map(({ name }) => withoutExtension(name)),
        folders: entries
          .filter((entry) => !entry.isFile() && !isTranscriptName(entry.name))
          .map(({ name }) => join(folder, name)),
        modifiedAt: Date.now() - stats.mtimeMs > SETTLED_MS ? stats.mtimeMs : undefined,
      };
      this.known.set(folder, listing);
      return listing;
    } catch {
      // Whoever reads its files reports why it cannot be read.
      return undefined;
    }
  }

  /** The folder, if it exists, and those up to `depth` levels below it. */
  down(folder: string, depth: number): string[] {
    const children = this.of(folder)?.folders;
    const below = children?.flatMap((child) => (depth > 1 ? this.down(child, depth - 1) : depth === 1 ? child : []));
    return below ? [folder, ...below] : [];
  }
}
