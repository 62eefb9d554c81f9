/** @type {import("next").NextConfig} */
const config = {
  poweredByHeader: false,
  devIndicators: false,
  // `npm run check` type-checks the source; doing it again would double the time of a first start.
  typescript: { ignoreBuildErrors: true },
  // An installed package may be read-only.
  experimental: { isrFlushToDisk: false },
  turbopack: { root: import.meta.dirname },
};

export default config;
