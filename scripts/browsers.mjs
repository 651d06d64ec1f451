// The oldest browsers that run the page. The build's target and the page's fallback message both come from here.

/** `targets` are Vite's names. Each version is the first to have the feature named above it, by MDN's data. */
const OLDEST_BROWSERS = [
  // Array.prototype.with
  { name: "Chrome or Edge", version: "110", targets: ["chrome", "edge"] },
  // The :has() selector
  { name: "Firefox", version: "121", targets: ["firefox"] },
  // WebAssembly SIMD
  { name: "Safari", version: "16.4", targets: ["safari", "ios"] },
];

export const BUILD_TARGET = OLDEST_BROWSERS.flatMap(({ targets, version }) =>
  targets.map((target) => target + version),
);

export const BROWSERS_IN_WORDS = OLDEST_BROWSERS.map(({ name, version }) => `${name} ${version}`).join(", ");
