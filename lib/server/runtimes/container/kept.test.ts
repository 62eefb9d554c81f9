import { existsSync, mkdirSync, readdirSync, statSync, truncateSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { ownFolder, ownServer, PATIENTLY, sharedServer } from "../../testing/use-server";
import { machineOfSandbox, newSandboxId, readMachineId } from "./sandbox-id";
import { canJail, py, runStep } from "./testing/containers";

const ADD = "open('notes', 'a').write('x')\n";
const READ = "result = open('notes').read()";

const keep = async (server, code = ADD) => (await runStep(server, py(code, { persistSandbox: true }))).wrote._sandboxId;
const reuse = (server, reuseSandboxId, code = READ, config = {}) =>
  runStep(server, py(code, { reuseSandboxId, ...config }));
const refusal = (why) => ({ reason: "config", message: expect.stringContaining(why) });

function folderOf({ dataDir }, id) {
  const kept = join(dataDir, "containers/kept");
  return readdirSync(kept)
    .map((project) => join(kept, project, id))
    .find(existsSync);
}

function age(folder, hours) {
  const then = new Date(Date.now() - hours * 3_600_000);
  utimesSync(folder, then, then);
}

describe.runIf(await canJail("kept sandboxes"))("a kept sandbox", () => {
  const server = sharedServer({ RUNNEL_CONTAINER_STORE_MB: "3" });

  test("takes one step at a time, and keeps what each wrote unless it was killed", async () => {
    const id = await keep(server);
    expect(machineOfSandbox(id)).toBe(readMachineId(server.dataDir));
    await Promise.all([ADD, `${ADD}1 / 0`].map((code) => reuse(server, id, code)));
    expect((await reuse(server, id, `${ADD}while True: pass`, { timeoutMs: 100 })).error.code).toBe("TIMEOUT");
    const last = await reuse(server, ` ${id}\n`, READ, { persistSandbox: true });
    expect(last).toMatchObject({ output: "xxx", wrote: { _sandboxId: id } });
    expect(readdirSync(join(server.dataDir, "containers/kept/staging"))).toEqual([]);
  });

  test("is refused to another project, on another machine and once it has expired", async () => {
    const id = await keep(server);
    expect((await reuse(await server.otherProject(), id)).error).toMatchObject(refusal("this project never kept it"));
    expect((await reuse(server, newSandboxId("00000000"))).error).toMatchObject(refusal("another machine"));
    expect((await reuse(server, "../../runnel.db")).error).toMatchObject(refusal("not the id of a container"));
    age(folderOf(server, id), 23);
    expect((await reuse(server, id)).output).toBe("x");
    age(folderOf(server, id), 25);
    expect((await reuse(server, id)).error).toMatchObject(refusal("it has expired"));
  });

  test("gives its files to no step but the one that names it, and is left alone if they cannot be unpacked", async () => {
    const ids = [await keep(server), await keep(server, ADD + ADD)];
    for (const at of [0, 1, 0]) expect((await reuse(server, ids[at])).output).toBe("x".repeat(at + 1));

    const archive = join(folderOf(server, ids[0]), "files.tar");
    truncateSync(archive, 1100);
    expect((await reuse(server, ids[0], "result = 1")).error.message).toContain("could not be unpacked");
    expect(statSync(archive).size).toBe(1100);
  });

  test("still has its working folder after a script has made that a link", async () => {
    const id = await keep(server, `${ADD}import os\nos.rename('../work', '../moved')\nos.symlink('moved', '../work')`);
    expect((await reuse(server, id)).output).toBe("x");
  });

  test("makes way, oldest first, when the project's store is full", async () => {
    const ids = [];
    for (let count = 0; count < 3; count++) ids.push(await keep(server, "open('big', 'w').write('x' * 1_200_000)"));
    expect(ids.map((id) => folderOf(server, id) !== undefined)).toEqual([false, true, true]);
  });

  test("outlives a restart, which clears what has expired and what a crash left", async () => {
    const settings = { RUNNEL_DATA_DIR: ownFolder() };
    const before = await ownServer(settings);
    const [fresh, old] = [await keep(before), await keep(before)];
    await before.close();
    const halfMade = join(before.dataDir, "containers/packages/staging/new-left");
    mkdirSync(join(halfMade, "files"), { recursive: true });
    const doomed = [folderOf(before, old), halfMade];
    for (const folder of doomed) age(folder, 25);

    const after = await ownServer(settings);
    await expect.poll(() => doomed.filter(existsSync), PATIENTLY).toEqual([]);
    expect((await reuse(after, fresh)).output).toBe("x");
  });
});
