// Saves a decision and asks for it back. Run it with `npm install && node dist/examples/remember.js`.
import { Helix } from "../src/index.js";

const helix = new Helix({ agent: "example" });
await helix.note("We chose SQLite for the cache because it needs no server", { scope: "project:example" });
const { memories } = await helix.search("why SQLite?", { scope: "project:example" });
for (const memory of memories) console.log(`${memory.content} (from ${memory.source})`);
