import { afterAll, describe, test } from "vitest";
import { createClient } from "@/e2e/acceptance/client.mjs";
import { environmentFor, GROUPS, startMocks } from "@/e2e/acceptance/index.mjs";
import { canJail } from "./container/testing/containers";
import { spawnServer } from "./testing/cli-process";
import { removeFolder, scratchFolder } from "./testing/scratch";

const token = "acceptance-token-0123456789";
const dataDir = scratchFolder();
const mocks = await startMocks();
const server = await spawnServer({ ...environmentFor(mocks), RUNNEL_DATA_DIR: dataDir, RUNNEL_ADMIN_TOKEN: token });

afterAll(async () => {
  mocks.close();
  await server.stop();
  removeFolder(dataDir);
});

function play(groups, runtime) {
  const client = createClient({ url: server.url, token }, runtime);
  describe.each(groups)("%s", (group) => {
    for (const one of GROUPS[group](mocks)) test(one.name, () => (one.play ? one.play(client) : client.run(one)));
  });
}

describe("on the default runtimes", () => play(Object.keys(GROUPS).filter((group) => group !== "containers")));
describe.runIf(await canJail("the container cases"))("in containers", () => play(["containers"]));
describe("on v8", () => play(["core", "values", "styles", "network"], "v8"));
