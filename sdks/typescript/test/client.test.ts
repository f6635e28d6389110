// tests/sdks/test_typescript.py runs this against a real daemon, which it names in the environment.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Helix } from "../src/index.js";

const { TEST_URL: url = "", TEST_READ_ONLY_TOKEN: token = "" } = process.env;
const scope = "project:typescript";
const helix = new Helix({ agent: "Zoë's (bot)" });

test("the ten operations work", async () => {
  const { id } = await helix.note("The café service uses Redis 完了", { scope });
  const written = await helix.write("Redis runs on port 6380", { type: "fact", scope });
  assert.equal(written.status, "stored");
  assert.ok((await helix.relate(id, written.ids[0] ?? "", "depends_on")).id);
  await helix.learn("releasing", ["tag, then push", "announce"], { scope });

  const [found] = (await helix.search("café service", { scope, k: 1, as_of: new Date(Date.now() + 60_000) })).memories;
  assert.deepEqual([found?.content, found?.source], ["The café service uses Redis 完了", "zoë-s-bot"]);
  assert.match(await helix.context({ scope }), /port 6380/);
  assert.equal((await helix.about("Redis", { scope })).memories.length, 2);
  assert.deepEqual((await helix.how("release", { scope })).procedures[0]?.steps, ["tag, then push", "announce"]);
  assert.ok((await helix.list({ scope, limit: 1 })).next_cursor);
  assert.deepEqual(await helix.forget({ id, scope }), { removed: [id] });
});

test("a refusal carries its code and hint", async () => {
  await assert.rejects(helix.note(" "), { name: "HelixError", code: "invalid", hint: "It is required." });
});

test("a token brings its own limits", async () => {
  const reader = new Helix({ url, token });
  assert.ok((await reader.list({ scope })).memories.length > 0);
  await assert.rejects(reader.note("Redis is gone", { scope }), { code: "forbidden" });
  await assert.rejects(new Helix({ url, token: "hx_wrong" }).list(), { code: "unauthenticated" });
});

test("a token needs the daemon's own address", () => {
  assert.throws(() => new Helix({ url: "helix", token }), { code: "invalid" });
});
