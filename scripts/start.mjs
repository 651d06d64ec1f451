// npm start: builds the site and serves it.
import { buildSite, serve } from "./site.mjs";

const DEFAULT_PORT = 4173;

await buildSite();
const { address } = await serve(Number(process.env.PORT ?? DEFAULT_PORT));
console.log(`TD Lab is at ${address}`);
