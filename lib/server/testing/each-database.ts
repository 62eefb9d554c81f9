import { afterAll, beforeAll, describe } from "vitest";
import { createPostgres, hasPostgres } from "./postgres";
import { startTestServer, type TestServer } from "./test-server";

/** Defines the same tests on a shared server for each database that is at hand. */
export function onEachDatabase(define: (server: TestServer) => void): void {
  describe.each(hasPostgres ? ["SQLite", "PostgreSQL"] : ["SQLite"])("on %s", (name) => {
    const server = {} as TestServer;
    let database: Awaited<ReturnType<typeof createPostgres>> | undefined;
    beforeAll(async () => {
      database = name === "PostgreSQL" ? await createPostgres() : undefined;
      Object.assign(
        server,
        await startTestServer({ RUNNEL_ALLOW_PRIVATE_HOSTS: "127.0.0.1", ...database?.environment }),
      );
    });
    afterAll(async () => {
      await server.close();
      await database?.drop();
    });
    define(server);
  });
}
