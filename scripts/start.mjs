import { buildSite, serve } from "./site.mjs";

await buildSite();
const { address } = await serve(Number(process.env.PORT ?? 4173));
console.log(`TD Lab is at ${address}`);
