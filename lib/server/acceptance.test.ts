import { afterAll, beforeAll, describe, test } from "vitest";
import { createClient } from "@/e2e/acceptance/client.mjs";
import { environmentFor, GROUPS, startMocks } from "@/e2e/acceptance/index.mjs";
import { canJail } from "./runtimes/container/testing/containers";
import { spawnServer } from "./testing/cli-process";
import { TEST_TOKEN } from "./testing/people";
import { createPostgres, hasPostgres } from "./testing/postgres";
import { removeFolder, scratchFolder } from "./testing/scratch";

const OF_SCRIPTS = ["core", "fidelity", "expressions", "styles", "items", "arguments", "unsettled", "containers"];
const hasJail = await canJail("the container cases");

/** Gives the suite that calls it a server, and every case. Gives the function that adds more. */
async function playAll(createDatabase?) {
  // They count their calls, so each server needs its own.
  const mocks = await startMocks();
  let dataDir, database, server;
  beforeAll(async () => {
    [dataDir, database] = [scratchFolder(), await createDatabase?.()];
    server = await spawnServer({ ...environmentFor(mocks), ...database?.environment, RUNNEL_DATA_DIR: dataDir });
  });
  afterAll(async () => {
    await server?.stop();
    await mocks.close();
    await database?.drop();
    removeFolder(dataDir);
  });

  function play(groups, runtime?) {
    // What these try happens in a sandbox, so `npm test` plays them on one database.
    const tagsOf = (group) => (createDatabase && OF_SCRIPTS.includes(group) ? ["long"] : []);
    let client;
    beforeAll(() => void (client = createClient({ url: server.url, token: TEST_TOKEN }, runtime)));
    describe.each(groups)("%s", (group) => {
      for (const one of GROUPS[group](mocks))
        test(one.name, { tags: tagsOf(group) }, () => (one.play ? one.play(client) : client.run(one)));
    });
  }
  describe("on the default runtimes", () => play(Object.keys(GROUPS).filter((group) => group !== "containers")));
  describe.runIf(hasJail)("in containers", () => play(["containers"]));
  return play;
}

describe("on SQLite", async () => {
  const play = await playAll();
  describe("on v8", () => play(["core", "values", "fidelity", "network"], "v8"));
  describe("on v8, in each style", { tags: "long" }, () => play(["styles", "items"], "v8"));
});
// A skipped suite is still collected, and would start mocks that nothing stops.
if (hasPostgres) describe("on PostgreSQL", async () => void (await playAll(createPostgres)));
