import type { NextConfig } from "next";

const config: NextConfig = {
  output: "standalone",
  outputFileTracingRoot: import.meta.dirname,
  // The actions read the user's files, and Next.js takes each such path for one in this repository.
  outputFileTracingExcludes: { "**": ["./test/clients/**"] },
  turbopack: { ignoreIssue: [{ path: /\.ts$/, title: /Dynamic filesystem access/ }] },
  images: { unoptimized: true },
  // Over loopback, compression only costs time, and it would hold back the event stream.
  compress: false,
  poweredByHeader: false,
  // `npm run typecheck` does this.
  typescript: { ignoreBuildErrors: true },
};

export default config;
