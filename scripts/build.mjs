// npm run build
import { buildSite } from "./site.mjs";

await buildSite();
console.log("Built dist/, and the same in one file as dist/tdlab.html.");
