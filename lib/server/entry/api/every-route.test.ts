import { beforeAll, expect, test } from "vitest";
import { keep, loop, webhook } from "../../testing/flows";
import { sharedServer } from "../../testing/use-server";
import { createAccountRoutes } from "./account-routes";
import { ROUTES } from "./routes";

// All that the project holds has this in its name, and so no answer to another project's owner may have it.
const MARK = "ours";
let count = 0;
const name = () => `${MARK}_${++count}`;
const flow = (flowName = "Sent") => ({
  ...webhook({}, loop("each", "{{input.list ?? []}}", keep({}))),
  name: flowName,
});
const secret = () => ({ name: name(), value: "a-long-enough-value", hosts: [] });
const connection = () => ({
  name: name(),
  baseUrl: server.url,
  auth: { type: "bearer", token: "a-long-token" },
});
const collection = () => ({ name: name(), unique: ["key"] });
const script = () => ({ name: name(), code: "return 1" });

interface Row {
  /** The least role that succeeds. */
  role: "viewer" | "editor" | "owner";
  /** A function is given the id of one of the project's flows. */
  body?: unknown;
  /** The body names that flow, so it is as foreign to another project as an id in the path. */
  namesFlow?: true;
  /** For a route that refuses even that role, for a reason that has a test of its own. */
  status?: number;
}

const as =
  (role: Row["role"]) =>
  (body?: unknown, rest?: Partial<Row>): Row => ({ role, body, ...rest });
const [viewer, editor, owner] = [as("viewer"), as("editor"), as("owner")];

const TABLE: Record<string, Row> = {
  "GET /info": viewer(),
  "GET /usage": viewer(),
  "GET /integrations": viewer(),
  "PATCH /integrations": owner({}),

  "GET /users": viewer(),
  "GET /users/:id/flows": viewer(),
  "PATCH /users/:id": owner({ role: "editor" }),
  "DELETE /users/:id": owner(),
  "GET /invitations": owner(),
  "POST /invitations": owner({ role: "viewer" }),
  "DELETE /invitations/:id": owner(),
  "GET /tokens": viewer(),
  "POST /tokens": viewer(() => ({ name: name(), role: "viewer" })),
  "DELETE /tokens/:id": viewer(),
  "GET /projects": viewer(),
  "POST /projects": viewer({ name: "New" }, { status: 403 }),
  "PATCH /projects/:id": owner({ name: MARK }),
  "DELETE /projects/:id": owner(undefined, { status: 409 }),

  "GET /flows": viewer(),
  "POST /flows": editor({ flow: flow() }),
  "POST /flows/import": viewer({ source: { nodes: [{ name: "Go", type: "n8n-nodes-base.manualTrigger" }] } }),
  "POST /flows/validate": viewer({ flow: flow() }),
  "GET /flows/tags": viewer(),
  "PUT /flows/:id/tags": editor({ tags: ["billing"] }),
  "GET /flows/:id": viewer(),
  "PUT /flows/:id": editor({ flow: flow(), revision: 1 }),
  "DELETE /flows/:id": editor(),
  "POST /flows/:id/publish": editor({}),
  "DELETE /flows/:id/publish": editor(),
  "GET /flows/:id/versions": viewer(),
  "GET /flows/:id/versions/:version": viewer(),
  "POST /flows/:id/versions/:version/restore": editor({}),
  "POST /flows/:id/versions/:version/publish": editor(),
  "POST /flows/:id/take-over": editor(),
  "GET /flows/:id/saved-code": viewer(),
  "GET /flows/:id/used-by": viewer(),
  "GET /flows/:id/waiting": viewer(),
  "GET /flows/:id/store": editor(),
  "PUT /flows/:id/store": editor({ key: "n", value: 1 }),
  "POST /flows/:id/capture": editor(),
  "GET /flows/:id/steps/:key/inputs": viewer(),
  "POST /flows/:id/replay": editor({}),
  "POST /flows/:id/test": editor({}),

  "POST /runs": editor((flowId) => ({ flowId }), { namesFlow: true }),
  "POST /runs/stream": editor((flowId) => ({ flowId, flow: flow() }), { namesFlow: true }),
  "GET /runs": viewer(),
  "GET /runs/stats": viewer(),
  "GET /runs/:id": viewer(),
  "GET /runs/:id/calls": viewer(),
  "GET /runs/:id/passes/:loop/:indexes": viewer(),
  "GET /runs/:id/steps/:key": viewer(),
  "GET /runs/:id/events": viewer(),
  "POST /runs/:id/again": editor({}),
  "POST /runs/:id/retry": editor({}, { status: 409 }),
  "POST /runs/:id/cancel": editor(),
  "POST /runs/:id/answer": editor({ step: "each" }, { status: 409 }),
  "GET /approvals": viewer(),
  "POST /runs/:id/test": editor({}),

  "POST /files": editor("Some bytes"),
  "GET /files/:id": viewer(),

  "GET /secrets": editor(),
  "POST /secrets": owner(secret),
  "GET /secrets/:id": editor(),
  "PATCH /secrets/:id": owner({ hosts: [] }),
  "DELETE /secrets/:id": owner(),
  "GET /secrets/:id/used-by": editor(),
  "GET /connections": editor(),
  "POST /connections": owner(connection),
  "GET /connections/:id": editor(),
  "PATCH /connections/:id": owner({}),
  "DELETE /connections/:id": owner(),
  "GET /connections/:id/operations": editor(),
  "GET /connections/:id/operation": editor(undefined, { status: 400 }),
  "GET /connections/:id/used-by": editor(),
  "POST /connections/:id/test": editor(),
  "GET /connections/:id/models": editor(),
  "GET /connections/:id/tables": editor(),

  "GET /connections/:id/sign-in": editor(undefined, { status: 400 }),
  "POST /connections/:id/sign-in": owner({}, { status: 400 }),
  "DELETE /connections/:id/sign-in": owner(),
  "POST /sign-ins": owner({ query: "" }, { status: 400 }),

  "GET /collections": viewer(),
  "POST /collections": editor(collection),
  "GET /collections/:id": viewer(),
  "PATCH /collections/:id": editor({}),
  "DELETE /collections/:id": owner(),
  "GET /collections/:id/used-by": viewer(),
  // Under the default rules.
  "GET /collections/:name/records": viewer(),
  "GET /collections/:name/count": viewer(),
  "POST /collections/:name/records": editor({ key: 2 }),
  "POST /collections/:name/upsert": editor([{ key: 2 }]),
  "GET /collections/:name/records/:id": viewer(),
  "PATCH /collections/:name/records/:id": editor({ key: 2 }),
  "PUT /collections/:name/records/:id": editor({ key: 2 }),
  "DELETE /collections/:name/records/:id": editor(),

  "GET /automate/scripts": viewer(),
  "POST /automate/scripts": editor(script),
  "GET /automate/scripts/:id": viewer(),
  "PATCH /automate/scripts/:id": editor({ code: "return 2" }),
  "DELETE /automate/scripts/:id": editor(),
  "GET /automate/scripts/:id/used-by": viewer(),
  "POST /automate/scripts/:id/test": editor({}),
  "GET /tools": viewer(),
  "POST /tools": editor((flowId) => ({ name: name(), type: "flow", flowId }), { namesFlow: true }),
  "GET /tools/:id": viewer(),
  "PATCH /tools/:id": editor({}),
  "DELETE /tools/:id": editor(),
  "GET /tools/:id/used-by": viewer(),
  "POST /tools/:id/test": editor({}),
};

/** Makes a new thing in the project for a path's parameters to name, so that a delete leaves one for the next caller. */
const THINGS = {
  "/users/": async () => ({ id: (await server.join("viewer")).id }),
  "/invitations/": () => server.api.invitations.create({ role: "viewer", email: `${name()}@example.com` }),
  "/tokens/": ({ api }) => api.tokens.create({ name: name(), role: "viewer" }),
  "/projects/": async () => ({ id: "default" }),
  "/flows/": async () => ({ id: (await server.publish(flow(name()))).id, key: "each", version: 1 }),
  "/runs/": async () => {
    const { id } = await server.api.runs.start({ flowId, ctx: { input: { list: [1] } } });
    return { id, key: "each", loop: "each", indexes: 0 };
  },
  "/files/": () => server.api.files.upload(new Blob([name()])),
  "/secrets/": () => server.api.secrets.create(secret()),
  "/connections/": () => server.api.connections.create(connection()),
  "/collections/:id": () => server.api.collections.create(collection()),
  "/collections/:name": async () => {
    const { name } = await server.api.collections.create(collection());
    return { name, id: (await server.api.records.create(name, { key: 1 })).id };
  },
  "/automate/scripts/": () => server.api.automate.scripts.create(script()),
  "/tools/": async () => {
    const { id: scriptId } = await server.api.automate.scripts.create(script());
    return server.api.tools.create({ name: name(), type: "script", scriptId });
  },
};

const server = sharedServer();
const ROLES = ["viewer", "editor", "owner"] as const;
const people = {};
let flowId;

beforeAll(async () => {
  for (const role of ROLES) people[role] = await server.join(role);
  people.stranger = await server.otherProject();
  flowId = (await server.api.flows.create(flow(name()))).id;
  await server.api.projects.change("default", { name: MARK });
  for (const make of Object.values(THINGS)) await make(people.owner);
});

async function call(route, caller) {
  const [method, pattern] = route.split(" ");
  const [, make] = Object.entries(THINGS).find(([start]) => pattern.startsWith(start)) ?? [];
  const isMember = caller?.projectId === "default";
  const thing = pattern.includes(":") && (await make(isMember ? caller : people.owner));
  const { body } = TABLE[route];
  const response = await fetch(`${server.url}/api/v1${pattern.replace(/:(\w+)/g, (_, key) => thing[key])}`, {
    method,
    headers: caller && { authorization: `Bearer ${caller.token}` },
    body: JSON.stringify(typeof body === "function" ? body(flowId) : body),
  });
  const isStream = response.headers.get("content-type").includes("event-stream");
  const text = isStream ? await response.body.cancel() : await response.text();
  return { status: response.ok ? "ok" : response.status, text };
}

test("the table has every route", () => {
  expect(Object.keys(TABLE).sort()).toEqual(ROUTES.map(({ method, path }) => `${method} ${path}`).sort());
});

test.each(Object.keys(TABLE))("%s", async (route) => {
  const { role, namesFlow, status = "ok" } = TABLE[route];
  const answers = {};
  for (const who of ["nobody", "stranger", ...ROLES]) answers[who] = await call(route, people[who]);

  expect(answers).toMatchObject({
    nobody: { status: 401 },
    stranger: { status: namesFlow || route.includes(":") ? 404 : status },
    ...Object.fromEntries(ROLES.map((who, at) => [who, { status: at < ROLES.indexOf(role) ? 403 : status }])),
  });
});

test("no list shows another project's owner anything of this one", async () => {
  const stranger = await server.otherProject();
  for (const route of Object.keys(TABLE).filter((route) => /^GET [^:]+$/.test(route)))
    expect((await call(route, stranger)).text, route).not.toMatch(
      new RegExp(`\\b${MARK}|${people.owner.id}|${flowId}`),
    );
});

test("of the routes for signing in, those that change an account take a session and never a token", async () => {
  const invitation = "none";
  const [email, password] = ["nobody@example.com", "a long password"];
  const table = {
    "/session": [undefined, 200],
    "/sign-up": [{ name: "Nobody", email, password, invitation }, 404],
    "/sign-in": [{ email, password }, 401],
    "/sign-out": [{}, 200],
    "/password": [{ currentPassword: password, newPassword: password }, 401],
    "/invitation": [{ invitation }, 404],
    "/join": [{ invitation }, 401],
  };
  for (const { method, path } of createAccountRoutes(server.services)) {
    const [body, status] = table[path];
    const headers = { authorization: `Bearer ${people.owner.token}` };
    const response = await fetch(`${server.url}/api/auth${path}`, { method, headers, body: JSON.stringify(body) });
    expect(response.status, path).toBe(status);
  }
});
