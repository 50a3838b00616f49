// Compiling its libraries would be half of a command's start, and most commands use few of them.

import { build } from "esbuild";
import { ROOT } from "./workspace.mjs";

const LIBRARIES = ["@pydantic/genai-prices", "acorn", "mdast-util-from-markdown", "protobufjs", "unbash", "yaml"];

const fileOf = (library) => `lib-${library.split("/").at(-1)}`;

/** An esbuild plugin that gives each of them a file of its own, which is loaded when one of its exports is first used. */
export const lazyLibraries = {
  name: "lazy-libraries",
  setup(bundler) {
    const { outdir, target, minifyWhitespace, lineLimit } = bundler.initialOptions;
    bundler.onStart(async () => {
      await build({
        ...{ outdir, target, minifyWhitespace, lineLimit },
        absWorkingDir: ROOT,
        entryPoints: LIBRARIES.map((library) => ({ in: library, out: fileOf(library) })),
        outExtension: { ".js": ".cjs" },
        bundle: true,
        platform: "node",
      });
    });
    bundler.onResolve({ filter: /^[@a-z]/ }, ({ path, importer }) =>
      LIBRARIES.includes(path) && !importer.includes("node_modules") ? { path, namespace: "lazy" } : undefined,
    );
    bundler.onResolve({ filter: /./, namespace: "lazy" }, ({ path }) => ({ path, external: true }));
    bundler.onLoad({ filter: /./, namespace: "lazy" }, async ({ path }) => {
      const exported = await import(path);
      const names = Object.keys(exported.default ?? exported);
      const getters = names.map((name) => `get ${JSON.stringify(name)}() { return load()[${JSON.stringify(name)}]; }`);
      return {
        contents: `let library; const load = () => (library ??= require("./${fileOf(path)}.cjs")); module.exports = { ${getters} };`,
      };
    });
    // To import a CommonJS package, Node first compiles a lexer that looks for its exports.
    bundler.onResolve({ filter: /^better-sqlite3$/ }, ({ path, kind }) =>
      kind === "import-statement" ? { path, namespace: "required" } : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: "required" }, ({ path }) => ({
      contents: `export default require("${path}");`,
    }));
    // Zod's messages in fifty languages are most of its size.
    bundler.onLoad({ filter: /zod[\\/]v4[\\/]locales[\\/]index\.js$/ }, () => ({
      contents: 'export { default as en } from "./en.js";',
    }));
  },
};
