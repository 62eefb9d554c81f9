import { expect, test } from "vitest";
import { z } from "zod";
import { brokenPromises } from "../../testing/api-promises";
import { failing, keep, loop, manual } from "../../testing/flows";
import { AS_OWNER } from "../../testing/people";
import { sharedServer } from "../../testing/use-server";
import { openApiDocument } from "./openapi";
import { ROUTES } from "./routes";

const server = sharedServer();

test("the served document has every route, and real requests and answers fit it", async () => {
  const { paths, components } = await (await fetch(`${server.url}/api/v1/openapi.json`)).json();
  const names = Object.values(paths).flatMap((methods) => Object.values(methods).map(({ operationId }) => operationId));
  expect(new Set(names).size).toBe(ROUTES.length);

  function fits({ content }, value) {
    const text = JSON.stringify({ ...content["application/json"].schema, $defs: components.schemas });
    z.fromJSONSchema(JSON.parse(text.replaceAll("#/components/schemas/", "#/$defs/"))).parse(value);
  }
  const flow = manual(loop("each", "{{input}}", keep({ a: 1 })), failing());
  fits(paths["/runs"].post.requestBody, { flow });
  expect(() => fits(paths["/runs"].post.requestBody, { flow: { runnel: 1 } })).toThrow("steps");

  const flowId = (await server.publish(flow)).id;
  const runId = (await server.api.runs.start({ flowId, ctx: { input: [1] } })).id;
  const readable = Object.keys(paths).filter((path) => paths[path].get?.responses["2XX"].content["application/json"]);
  for (const path of readable) {
    const filled = path
      .replace("/flows/{id}", `/flows/${flowId}`)
      .replace("/runs/{id}", `/runs/${runId}`)
      .replace("/steps/{key}", "/steps/each");
    const response = await fetch(`${server.url}/api/v1${filled}`, { headers: AS_OWNER });
    expect(response.ok, path).toBe(!filled.includes("{"));
    fits(response.ok ? paths[path].get.responses["2XX"] : components.responses.Refusal, await response.json());
  }
});

test("taking something from the API breaks a promise, and adding to it does not", () => {
  const body = z.object({ size: z.enum(["small", "large"]).optional() });
  const data = z.object({ id: z.string() });
  const thing = { method: "POST", path: "/things", body, data };
  const broken = (...routes) => brokenPromises(openApiDocument([thing]), openApiDocument(routes)).join("\n");

  const more = { body: z.object({ size: z.enum(["small", "large", "huge"]).optional(), note: z.string().optional() }) };
  expect(broken({ ...thing, ...more, data: data.extend({ at: z.string() }) }, { ...thing, method: "PUT" })).toBe("");
  expect(broken()).toContain("POST /things is named");
  expect(broken({ ...thing, data: z.object({}) })).toContain("body.data.id");
  expect(broken({ ...thing, data: data.partial() })).toMatch(/data\.id is always there$/);
  expect(broken({ ...thing, data: z.object({ id: z.number() }) })).toMatch(/may be of type string$/);
  expect(broken({ ...thing, body: body.required() })).toMatch(/size may be left out$/);
  expect(broken({ ...thing, body: z.object({ size: z.enum(["small"]).optional() }) })).toMatch(/size may be large$/);
});
