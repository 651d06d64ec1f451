// Stops with a plain message on a Node that the tools do not support, where they would fail obscurely.
// It runs before any package is installed, and uses only what Node 12 can parse.
import { readFileSync } from "fs";

const { engines } = JSON.parse(readFileSync(new URL("../package.json", import.meta.url), "utf8"));

/** Reads one alternative of `engines.node`, which is like `^20.19.0` or `>=24.0.0`. */
function parseRange(text) {
  const [, operator, major, minor] = text.trim().match(/^(\^|>=)(\d+)\.(\d+)\.0$/);
  return { major: Number(major), minor: Number(minor), allowsLaterMajors: operator === ">=" };
}

function isInRange(version, range) {
  const [major, minor] = version.split(".").map(Number);
  if (major === range.major) return minor >= range.minor;
  return range.allowsLaterMajors && major > range.major;
}

function describe({ major, minor, allowsLaterMajors }) {
  return allowsLaterMajors ? `${major}.${minor} or later` : `${major}.${minor} or a later ${major}.x`;
}

const ranges = engines.node.split("||").map(parseRange);
if (!ranges.some((range) => isInRange(process.versions.node, range))) {
  console.error(`TD Lab cannot be built with Node ${process.versions.node}. Install one of these:`);
  for (const range of ranges) console.error(`  Node ${describe(range)}`);
  process.exit(1);
}
