// The parts of Daytona's API and of a sandbox's toolbox that Runnel uses, as @daytona/api-client and
// @daytona/toolbox-api-client describe them. A sandbox is a folder here, and its commands really run, unconfined.
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { text } from "node:stream/consumers";
import { serve } from "@hono/node-server";
import { Hono } from "hono";
import { removeFolder, scratchFolder } from "../../../testing/scratch";

const fail = (statusCode: number, message: string) => Response.json({ statusCode, message }, { status: statusCode });

export async function startDaytona(keys: string[], env = {}) {
  const root = scratchFolder();
  const sandboxes = new Map();
  const standIn = {
    url: "",
    /** Those that exist. Each has the `key` and the `asked` body that made it. */
    sandboxes,
    created: [],
    /** Sees each request first, as "METHOD /path", and may hold it or answer with a status. */
    intercept: undefined as ((request: string, headers: object) => unknown) | undefined,
    /** The state in which new sandboxes end up. */
    startsAs: "started",
    close() {
      server.close();
      server.closeAllConnections();
      removeFolder(root);
    },
  };

  const app = new Hono();
  app.use(async (c, next) => {
    const request = `${c.req.method} ${c.req.path}`;
    c.set("key", c.req.header("authorization")?.replace("Bearer ", ""));
    if (!keys.includes(c.get("key"))) return fail(401, "Invalid credentials");
    const status = await standIn.intercept?.(request, c.req.header());
    return typeof status === "number" ? fail(status, "The stand-in was told to fail") : next();
  });

  const present = ({ id, asked, state }) => ({ ...asked, id, state, toolboxProxyUrl: `${standIn.url}/toolbox` });
  const withSandbox = (handle) => (c) => {
    const wanted = c.req.param("id");
    const sandbox = [...sandboxes.values()].find(({ id, asked }) => [id, asked.name].includes(wanted));
    return sandbox?.key === c.get("key") ? handle(c, sandbox) : fail(404, `Sandbox ${wanted} not found`);
  };

  app.post("/api/sandbox", async (c) => {
    const id = randomUUID();
    const sandbox = { id, key: c.get("key"), asked: await c.req.json(), state: standIn.startsAs, home: join(root, id) };
    mkdirSync(sandbox.home);
    sandboxes.set(id, sandbox);
    standIn.created.push(sandbox);
    return c.json(present({ ...sandbox, state: "creating" }));
  });
  app.get(
    "/api/sandbox/:id",
    withSandbox((c, sandbox) => c.json(present(sandbox))),
  );
  app.post(
    "/api/sandbox/:id/start",
    withSandbox((c, sandbox) =>
      c.json(present({ ...Object.assign(sandbox, { state: "started" }), state: "starting" })),
    ),
  );
  app.delete(
    "/api/sandbox/:id",
    withSandbox((c, sandbox) => {
      sandboxes.delete(sandbox.id);
      removeFolder(sandbox.home);
      return c.json(present({ ...sandbox, state: "destroying" }));
    }),
  );

  const toolbox = (route: string, handle) => {
    const [method, path] = route.split(" ");
    const ifStarted = (c, { state, home }) =>
      state === "started" ? handle(c, home) : fail(400, "Sandbox not started");
    app.on(method, `/toolbox/:id${path}`, withSandbox(ifStarted));
  };
  toolbox("GET /user-home-dir", (c, home) => c.json({ dir: home }));
  toolbox("DELETE /files", (c, home) => (removeFolder(resolve(home, c.req.query("path"))), c.body(null, 204)));
  toolbox("POST /files/bulk-upload", async (c, home) => {
    const form = await c.req.formData();
    for (let at = 0; form.has(`files[${at}].path`); at++) {
      const file = resolve(home, form.get(`files[${at}].path`));
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, Buffer.from(await form.get(`files[${at}].file`).arrayBuffer()));
    }
    return c.body(null);
  });
  toolbox("POST /files/bulk-download", async (c, home) => {
    const form = new FormData();
    for (const path of (await c.req.json()).paths) {
      const file = resolve(home, path);
      if (existsSync(file)) form.append("file", new Blob([readFileSync(file)]), path);
      else form.append("error", new Blob(["file not found"]), path);
    }
    const encoded = new Response(form);
    return c.body(await encoded.arrayBuffer(), 200, { "content-type": encoded.headers.get("content-type") });
  });
  toolbox("POST /process/execute", async (c, home) => {
    const { command, cwd = home, envs, timeout = 10 } = await c.req.json();
    const child = spawn("sh", ["-c", `exec 2>&1; ${command}`], {
      cwd,
      env: { PATH: process.env.PATH, HOME: home, TZ: "Asia/Tokyo", ...env, ...envs },
      stdio: ["ignore", "pipe", "ignore"],
      timeout: timeout * 1000,
    });
    const [result, [exitCode]] = await Promise.all([text(child.stdout), once(child, "exit")]);
    return child.killed ? fail(408, "command execution timeout") : c.json({ exitCode, result });
  });

  const server = serve({ fetch: app.fetch, port: 0, hostname: "127.0.0.1", overrideGlobalObjects: false });
  await once(server, "listening");
  standIn.url = `http://127.0.0.1:${server.address().port}`;
  return standIn;
}
