// The files in e2e/compatibility were made by earlier versions. When one of these fails, change the code and not the file.
import { copyFileSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readFlowFile } from "@/lib/cli/flow-file";
import { validateFlow } from "@/lib/engine/validate";
import { parseJson } from "@/lib/flow/json-text";
import { DEFAULT_SIZE_LIMITS } from "@/lib/flow/limits";
import { createClient } from "@/lib/sdk";
import { triggerConfigOf } from "@/lib/steps/trigger";
import { openApiDocument } from "./entry/api/openapi";
import { ROUTES } from "./entry/api/routes";
import { PACKAGE_ROOT, VERSION } from "./base/installation";
import { brokenPromises } from "./testing/api-promises";
import { browser } from "./testing/people";
import { ownFolder, ownServer } from "./testing/use-server";
import { postJson, reached } from "./testing/waits";

const FOLDER = join(PACKAGE_ROOT, "e2e/compatibility");
const versions = readdirSync(FOLDER).filter((name) => /^\d/.test(name));
const read = (...path) => parseJson(readFileSync(join(FOLDER, ...path), "utf8"));

test("this version has been frozen, which `npm run freeze` does", () => {
  expect(versions).toContain(VERSION);
});

test("a flow in format 1 opens whole, gives the same output, and passes its own test", async () => {
  const flow = await readFlowFile(join(FOLDER, "format-1.json"), DEFAULT_SIZE_LIMITS);
  expect(validateFlow(flow)).toEqual({ errors: [], warnings: [] });

  const { api } = await ownServer();
  for (const name of flow.connections) await api.connections.create({ name, baseUrl: `https://${name}.example.test` });
  const { id, flow: stored } = await api.flows.create(flow);
  const written = read("format-1.json");
  // What loading changes is left out: a loop's script file, and other products' steps.
  const isKept = ({ key }) => !/^(each|pasted_.)$/.test(key);
  expect({ ...stored, steps: stored.steps.filter(isKept) }).toMatchObject({
    ...written,
    steps: written.steps.filter(isKept),
  });

  const { error, output } = await api.runs.start({ flowId: id, ctx: triggerConfigOf(flow).sample });
  expect({ error, output }).toEqual({ error: null, output: written.tests[0].expected });
  expect(await api.replay.tests(id)).toMatchObject([{ verdict: "same", findings: [] }]);
});

test.each(versions)("the API has lost nothing since %s", (version) => {
  expect(brokenPromises(read(version, "openapi.json"), openApiDocument(ROUTES))).toEqual([]);
});

test.each(versions)("a database of %s opens, reads as it did, and goes on working", async (version) => {
  const { secretKey, owner, token, hookToken, answers } = read(version, "contents.json");
  const RUNNEL_DATA_DIR = ownFolder();
  copyFileSync(join(FOLDER, version, "runnel.db"), join(RUNNEL_DATA_DIR, "runnel.db"));
  const { url } = await ownServer({ RUNNEL_DATA_DIR, RUNNEL_SECRET_KEY: secretKey });

  for (const [path, answer] of Object.entries(answers)) {
    const response = await fetch(`${url}/api/v1/${path}`, { headers: { authorization: `Bearer ${token}` } });
    expect(parseJson(await response.text()), path).toMatchObject(answer);
  }

  const { account } = browser(url);
  await account.signIn(owner);
  expect((await account.session()).projects).toHaveLength(2);

  // This takes the stored secret, the script and the tool as they were published, and the collection's unique field.
  const response = await fetch(`${url}/hooks/orders`, {
    method: "POST",
    headers: { authorization: `Bearer ${hookToken}`, "content-type": "application/json" },
    body: JSON.stringify({ id: 2, lines: [{ sku: "PEN", qty: 10 }] }),
  });
  expect(await response.json()).toBe(40);
  const api = createClient({ baseUrl: url, token });
  expect((await api.records.list("lines", { filter: { sku: "PEN" } })).data).toMatchObject([{ qty: 10 }]);
  expect(await api.integrations.get()).toMatchObject({ daytona: { projectKey: true }, models: { default: "small" } });

  if (version === "0.1.0") return;
  // Of these, one has been seen and counted.
  expect(await (await postJson(`${url}/hooks/news`, [{ id: 2 }, { id: 3 }])).json()).toBe(3);
});

const suspended = readdirSync(FOLDER).filter((name) => name.startsWith("suspended-"));

test.each(suspended)("the runs in %s take their answers, and go on where they were", async (name) => {
  const { secretKey, id, links, drawn } = read(name, "contents.json");
  const RUNNEL_DATA_DIR = ownFolder();
  copyFileSync(join(FOLDER, name, "runnel.db"), join(RUNNEL_DATA_DIR, "runnel.db"));
  const { url, api } = await ownServer({ RUNNEL_DATA_DIR, RUNNEL_SECRET_KEY: secretKey });
  for (const [at, link] of links.entries())
    expect((await postJson(url + link, { approved: true, values: { amount: at + 1 } })).status).toBe(200);
  await reached(api, id, { waits: [{ step: "rest" }] });
  await api.waits.answer(id, { step: "rest" });
  expect((await reached(api, id, { status: "succeeded" })).output).toEqual([drawn, [1, 2]]);
});
