import type { NextConfig } from "next";

const config: NextConfig = {
  output: "standalone",
  outputFileTracingRoot: import.meta.dirname,
  images: { unoptimized: true },
  // Over loopback, compression only costs time, and it would hold back the event stream.
  compress: false,
  poweredByHeader: false,
  // `npm run typecheck` does this.
  typescript: { ignoreBuildErrors: true },
};

export default config;
