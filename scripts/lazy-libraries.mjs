// Compiling its libraries would be half of a command's start, and most commands use few of them.

import { build } from "esbuild";

const LIBRARIES = [
  "@pydantic/genai-prices",
  "@secretlint/secretlint-rule-preset-recommend",
  "acorn",
  "http-proxy-agent",
  "https-proxy-agent",
  "mdast-util-from-markdown",
  "protobufjs",
  "smol-toml",
  "unbash",
  "yaml",
];

const fileOf = (library) => `lib-${library.split("/").at(-1)}`;

/** Gives each of them a file of its own. */
export function buildLibraries(options) {
  const entryPoints = LIBRARIES.map((library) => ({ in: library, out: fileOf(library) }));
  return build({ ...options, entryPoints, outExtension: { ".js": ".cjs" } });
}

/** An esbuild plugin that loads such a file when one of its exports is first used. */
export const lazyLibraries = {
  name: "lazy-libraries",
  setup(bundler) {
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
