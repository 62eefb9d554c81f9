import { once } from "node:events";
import { createServer } from "node:net";
import { describe, expect, test } from "vitest";
import { spawnRunnel } from "../testing/cli-process";
import { hasPostgres, ownPostgres, query } from "../testing/postgres";
import { ownFolder, ownServer } from "../testing/use-server";

const refusal = (environment) =>
  ownServer({ RUNNEL_DATA_DIR: ownFolder(), ...environment }).then(
    () => "It started.",
    ({ message }) => message,
  );

describe("start-up says what is wrong, and shows no password", () => {
  test.each(["mysql://user:hunter2@db/runnel", "postgresql://user:hunter2/#@db/runnel"])("with %s", async (url) => {
    expect(await refusal({ DATABASE_URL: url })).toMatch(/^DATABASE_URL must be an address such as(?!.*hunter2)/);
  });

  test("when nothing answers", async () => {
    const rude = createServer((socket) => socket.destroy())
      .listen(0, "127.0.0.1")
      .unref();
    await once(rude, "listening");
    expect(
      await refusal({ DATABASE_URL: `postgresql://user:hunter2@127.0.0.1:${rude.address().port}/runnel` }),
    ).toMatch(/^The PostgreSQL database cannot be opened(?!.*hunter2).*correct DATABASE_URL[^\n]*$/);
  });

  test("when a worker has no PostgreSQL", async () => {
    const ended = await spawnRunnel(["worker"], { RUNNEL_DATA_DIR: ownFolder() }).ended;
    expect(ended).toMatchObject({ code: 1, stderr: expect.stringContaining("set DATABASE_URL") });
  });

  test.skipIf(!hasPostgres)("when the database is absent, has another key, or is from a newer version", async () => {
    const { url, environment } = await ownPostgres();
    expect(await refusal({ DATABASE_URL: `${url}_absent` })).toContain("does not exist");
    await (await ownServer(environment)).close();
    expect(await refusal({ DATABASE_URL: url })).toContain("set RUNNEL_SECRET_KEY");
    await (await ownServer({ DATABASE_URL: url, RUNNEL_KEY_LOST: "true" })).close();
    expect(await refusal(environment)).toContain("set RUNNEL_SECRET_KEY");
    await query(url, `INSERT INTO "_Migration" VALUES ('9999_future')`);
    expect(await refusal(environment)).toContain("newer version");
  });
});
