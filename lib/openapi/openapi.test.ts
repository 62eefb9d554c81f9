import { describe, expect, test } from "vitest";
import { exampleOf } from "./example";
import { expandOperation } from "./expand";
import { argumentsSchema } from "./operation";
import { readDocument } from "./read-document";
import { placeParams } from "./request";
import { searchOperations } from "./search";

const documentOf = (paths, rest = {}) => ({ openapi: "3.0.3", info: { title: "Shop", version: "1" }, paths, ...rest });
const json = (schema) => ({ content: { "application/json": { schema } } });
const ref = (name) => ({ $ref: `#/components/schemas/${name}` });

async function first(document) {
  const api = await readDocument(document);
  return expandOperation(api.operations[0], api);
}

async function placed(parameter, value) {
  const path = parameter.in === "path" ? "/x/{c}" : "/x";
  return placeParams(await first(documentOf({ [path]: { get: { parameters: [{ name: "c", ...parameter }] } } })), {
    c: value,
  });
}

describe("a parameter is written in its style", () => {
  const [LIST, OBJECT] = [["a", "b c"], { r: 1, g: 2 }];
  test.each([
    ["path", undefined, undefined, "a/b?c#d", "/x/a%2Fb%3Fc%23d"],
    ["path", "simple", false, LIST, "/x/a,b%20c"],
    ["path", "simple", false, OBJECT, "/x/r,1,g,2"],
    ["path", "simple", true, OBJECT, "/x/r=1,g=2"],
    ["path", "label", false, LIST, "/x/.a,b%20c"],
    ["path", "label", true, OBJECT, "/x/.r=1.g=2"],
    ["path", "matrix", false, LIST, "/x/;c=a,b%20c"],
    ["path", "matrix", true, LIST, "/x/;c=a;c=b%20c"],
    ["path", undefined, undefined, 12345678901234567890n, "/x/12345678901234567890"],
    ["query", undefined, undefined, "a&b=c+d", "/x?c=a%26b%3Dc%2Bd"],
    ["query", undefined, undefined, false, "/x?c=false"],
    ["query", undefined, undefined, null, "/x"],
    ["query", undefined, undefined, LIST, "/x?c=a&c=b%20c"],
    ["query", undefined, undefined, OBJECT, "/x?r=1&g=2"],
    ["query", "form", false, ["a,b", "c"], "/x?c=a%2Cb,c"],
    ["query", "spaceDelimited", undefined, ["a", "b"], "/x?c=a%20b"],
    ["query", "pipeDelimited", undefined, LIST, "/x?c=a%7Cb%20c"],
    ["query", "deepObject", true, { r: { s: [1] } }, "/x?c%5Br%5D%5Bs%5D%5B0%5D=1"],
  ])("%s, %s, explode %s: %o", async (place, style, explode, value, url) => {
    expect((await placed({ in: place, style, explode }, value)).url).toBe(url);
  });

  test("as JSON, in a header, in a cookie, and over several segments", async () => {
    expect((await placed({ in: "query", ...json({}) }, { a: 1 })).url).toBe("/x?c=%7B%22a%22%3A1%7D");
    expect((await placed({ in: "header" }, LIST)).headers).toEqual({ c: "a,b c" });
    expect((await placed({ in: "cookie" }, "a; admin=1")).headers).toEqual({ cookie: "c=a%3B%20admin%3D1" });
    expect((await placed({ in: "path", "x-multi-segment": true }, "a/b c")).url).toBe("/x/a/b%20c");
  });

  test.each([
    [{ in: "path" }, "", "is empty"],
    [{ in: "path" }, [], "is empty"],
    [{ in: "path" }, "..", "cannot be part of a URL's path"],
    [{ in: "path", "x-multi-segment": true }, "a/../b", "cannot be part of a URL's path"],
    [{ in: "header" }, "a\r\nx-added: 1", "line break"],
    [{ in: "query", style: "spaceDelimited" }, ["a b"], "separates its items"],
    [{ in: "query", style: "deepObject" }, { "a][b": 1 }, "a bracket"],
  ])("%o refuses %j", (parameter, value, message) => expect(placed(parameter, value)).rejects.toThrow(message));
});

test("version 2 gives the same operations", async () => {
  const { server, operations } = await readDocument({
    ...{ swagger: "2.0", host: "shop.example", basePath: "/v1", schemes: ["http", "https"] },
    parameters: { tags: { name: "tags", in: "query", type: "array", items: { type: "string" } } },
    paths: {
      "/a": {
        get: { parameters: [{ $ref: "#/parameters/tags" }, { name: "id", in: "query", collectionFormat: "multi" }] },
        post: { parameters: [{ name: "order", in: "body", required: true, schema: { type: "object" } }] },
        put: { parameters: [{ name: "scan", in: "formData", type: "file", required: true }] },
      },
    },
  });
  expect(server).toBe("https://shop.example/v1");
  expect(placeParams(operations[0], { tags: ["a", "b"], id: [1, 2] }).url).toBe("/a?tags=a,b&id=1&id=2");
  expect(operations.slice(1).map(({ body }) => body)).toMatchObject([
    { mediaType: "application/json", required: true },
    { mediaType: "multipart/form-data", schema: { properties: { scan: { format: "binary" } }, required: ["scan"] } },
  ]);
});

test("parameters are inherited, implied by the path, and told apart by their place", async () => {
  const inherited = [
    { name: "q", in: "query" },
    { name: "Accept", in: "header" },
  ];
  const own = [
    { name: "q", in: "query", required: true },
    { name: "id", in: "query" },
  ];
  const operation = await first(documentOf({ "/a/{id}": { parameters: inherited, get: { parameters: own } } }));
  expect(argumentsSchema(operation).properties.params.required).toEqual(["id", "q"]);
  expect(placeParams(operation, { id: 1, q: 2, "query.id": 3 })).toEqual({ url: "/a/1?q=2&id=3", headers: {} });
});

test("an operation with no id of its own is named by its route", async () => {
  const paths = {
    "/a": { get: {}, put: { operationId: "twice" }, post: { operationId: "twice" }, delete: { operationId: "once" } },
  };
  const { operations } = await readDocument(documentOf(paths));
  expect(operations.map(({ id }) => id)).toEqual(["GET /a", "POST /a", "PUT /a", "once"]);
});

test("schemas are merged, cut where they hold themselves, and not followed into other files", async () => {
  const schemas = {
    Base: {
      properties: { id: { type: "integer", readOnly: true }, key: { type: "string", writeOnly: true } },
      required: ["id"],
    },
    Order: {
      allOf: [
        ref("Base"),
        { properties: { parent: ref("Order"), loop: ref("Loop"), far: { $ref: "https://other.example/a.json" } } },
      ],
    },
    Loop: ref("Loop"),
  };
  const post = { requestBody: json(ref("Order")), responses: { 201: json({ items: ref("Order") }) } };
  const document = documentOf({ "/a": { post } }, { components: { schemas } });
  const { body, reply } = await first(document);
  expect([Object.keys(body.schema.properties), body.schema.required]).toEqual([["key", "parent", "loop", "far"], []]);
  expect(exampleOf(reply)).toEqual([{ id: 0, parent: {}, loop: null, far: null }]);
  expect((await readDocument(document)).unfollowed).toBe(1);
});

test("a schema that doubles at each level is expanded only so far", async () => {
  const level = (at) => [`L${at}`, { properties: { a: ref(`L${at + 1}`), b: ref(`L${at + 1}`) } }];
  const schemas = Object.fromEntries(Array.from({ length: 60 }, (_, at) => level(at)));
  const { reply } = await first(
    documentOf({ "/a": { get: { responses: { 200: json(ref("L0")) } } } }, { components: { schemas } }),
  );
  expect(Object.keys(reply.properties.b.properties.a.properties)).toEqual(["a", "b"]);
  expect(JSON.stringify(reply).length).toBeLessThan(100_000);
});

test("long values and wide schemas do not multiply where they are referred to", async () => {
  const fields = (schema) => Object.fromEntries(Array.from({ length: 1400 }, (_, at) => [`f${at}`, schema]));
  const long = "a".repeat(2 ** 20);
  const schemas = {
    Long: { enum: [long], default: long, properties: { [long]: {} } },
    Wide: { properties: fields({ writeOnly: true }) },
  };
  const get = { responses: { 200: json({ properties: fields({ allOf: [ref("Long"), ref("Wide")] }) }) } };
  const { reply } = await first(documentOf({ "/a": { get } }, { components: { schemas } }));
  expect(Object.keys(reply.properties)).toHaveLength(1400);
  expect(JSON.stringify(reply).length).toBeLessThan(100_000);
});

test("anything of the wrong type reads as absent", async () => {
  for (const odd of [null, 7, "text", [null], { $ref: "#/%" }, { $ref: "#/paths" }]) {
    const schema = { type: odd, properties: odd, items: odd, enum: odd, allOf: odd, required: odd };
    const post = {
      operationId: odd,
      tags: odd,
      servers: odd,
      parameters: [odd, { name: "a", in: "query", schema, content: odd }],
      requestBody: { content: { a: odd } },
      responses: { 200: odd },
    };
    const operation = await first(
      documentOf({ "/a": { parameters: odd, post }, "/b": odd }, { info: odd, servers: odd }),
    );
    expect(operation.parameters.map(({ key }) => key)).toEqual(["a"]);
  }
});

const manyPaths = (count, item) => Object.fromEntries(Array.from({ length: count }, (_, at) => [`/p${at}`, item]));

test.each([
  [[], 'no field "openapi"'],
  [{ info: {}, item: [] }, "Postman"],
  [{ openapi: "4.0.0" }, "version 4.0.0"],
  [documentOf({}), "no operations"],
  [documentOf({ "/a": { $ref: "paths/a.yaml" } }), "Bundle them"],
  [documentOf(manyPaths(20_001, { get: {} })), "more than 20,000 operations"],
  [documentOf(manyPaths(100, { get: { operationId: "a".repeat(2 ** 20) } })), "more than 24 MB"],
])("a document is refused with its fault (%#)", (document, message) =>
  expect(readDocument(document)).rejects.toThrow(message),
);

test("a search finds words in any order, and the plainest name first", () => {
  const all = [
    { id: "issues/create-comment", summary: "Create an issue comment", method: "POST", path: "/issues/{n}/comments" },
    { id: "issues/create", summary: "Create an issue", method: "POST", path: "/issues" },
    { id: "listOrderLines", summary: "", method: "GET", path: "/lines" },
  ];
  const found = (search) => searchOperations(all, search).map(({ id }) => id);
  expect(found("issue creat")).toEqual(["issues/create", "issues/create-comment"]);
  for (const search of ["order", "GET /lines", "listOrderL"]) expect(found(search)).toEqual(["listOrderLines"]);
});
