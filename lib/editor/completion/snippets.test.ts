import { afterAll, expect, test } from "vitest";
import { startScope } from "@/lib/engine/start-scope";
import { STYLE_IDS, STYLES } from "@/lib/script/styles";
import { startTestServer } from "@/lib/server/testing/test-server";
import { codeConfig } from "@/lib/steps/code/config";
import { scriptEnvironment } from "./names";
import { collectionSnippet, snippetsFor } from "./snippets";
import { starterCode } from "./starter";
import { order } from "./testing/order";

const server = await startTestServer();
afterAll(() => server.close());

const file = {
  contentType: "text/csv",
  base64: Buffer.from('\ufeffName;City\r\nOwner;"Zürich; CH"\r\n').toString("base64"),
};

const cases = STYLE_IDS.flatMap((style) =>
  STYLES[style].languages.filter((language) => language !== "typescript").map((language) => [style, language]),
);

test.each(cases)("the starter and the templates run in the %s style in %s", async (style, language) => {
  const ctx = { event: { body: { ...order, file } } };
  const flow = { runnel: 1, name: "", steps: [], edges: [] };
  const setting = { flow, stepKey: "step", config: codeConfig.parse({ style, language }) };
  const snippets = snippetsFor(language, style, scriptEnvironment(setting, [startScope(flow, ctx)]));
  const steps = [{ label: "Starter", code: starterCode(language, style) }, ...snippets].map(({ label, code }) => ({
    key: label.replaceAll(" ", "_"),
    kind: "code",
    config: { style, language, code },
  }));
  const run = await server.api.runs.start({
    ctx,
    flow: {
      runnel: 1,
      steps: [{ key: "start", kind: "trigger" }, ...steps],
      edges: steps.map(({ key }) => ({ from: "start", to: key })),
    },
  });
  expect(Object.values(run.steps).flatMap(({ error }) => error ?? [])).toEqual([]);
  const unwrap = (key, items) => (/Total|Group/.test(key) ? items[0].json : items.map(({ json }) => json));
  const outputs = Object.entries(run.output).map(([key, one]) => [key, style === "n8n" ? unwrap(key, one) : one]);
  expect(Object.fromEntries(outputs)).toMatchObject({
    Starter: expect.any(Object),
    Reshape: [
      { name: "A1", value: 2.5 },
      { name: "B2", value: 4 },
    ],
    ...(language === "python" && { Read_a_CSV: [{ Name: "Owner", City: "Zürich; CH" }] }),
    Filter: order.lines,
    Total: { count: 2, total: 6.5 },
    Group: { A1: [order.lines[0]], B2: [order.lines[1]] },
  });
});

test.each([
  ["added", [], 4, "javascript"],
  ["upserted", ["externalId"], 2, "javascript"],
  ["added-by-python", [], 4, "python"],
  ["upserted-by-python", ["externalId"], 2, "python"],
])("the template for a collection has its records %s", async (name, unique, count, language) => {
  const collection = await server.api.collections.create({ name, unique });
  const ctx = { input: [7, 8].map((id) => ({ id, createdAt: "then", qty: 2 })) };
  const empty = { runnel: 1, name: "", steps: [], edges: [] };
  const setting = { flow: empty, stepKey: "save", config: codeConfig.parse({}) };
  const environment = scriptEnvironment(setting, [startScope(empty, ctx)]);
  const { code } = collectionSnippet(language, "transform", environment, collection);
  const steps = [
    { key: "start", kind: "trigger" },
    { key: "save", kind: "code", config: { language, code, collections: [name] } },
  ];
  const flow = { runnel: 1, steps, edges: [{ from: "start", to: "save" }] };
  for (let time = 0; time < 2; time++) expect((await server.api.runs.start({ ctx, flow })).error).toBeNull();
  const { data } = await server.api.records.list(name);
  expect(data).toHaveLength(count);
  expect(data[0]).toMatchObject({ externalId: 7, qty: 2 });
});
