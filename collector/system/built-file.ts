import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

/** A file of dist/. In what Next.js bundles, `import.meta.url` names a source file, so the server says where dist/ is. */
export function builtFile(name: string): string {
  return join(process.env.REINS_DIST ?? dirname(fileURLToPath(import.meta.url)), name);
}
