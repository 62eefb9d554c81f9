import { z } from "zod";
import { flowSchema } from "@/lib/flow/schema";
import { errorBodySchema } from "@/lib/sdk/common";
import { VERSION } from "../../base/installation";
import { createJsonSchemas, type JsonSchema } from "./json-schemas";
import type { Route } from "./route";

type Schemas = ReturnType<typeof createJsonSchemas>;

const PARAMETER = /:(\w+)/g;
const asJson = (schema: JsonSchema) => ({ "application/json": { schema } });
const AS_BYTES = { "application/octet-stream": { schema: { type: "string", format: "binary" } } };

function parametersOf({ path, query }: Route, schemas: Schemas) {
  const { properties = {}, required = [] } = query ? schemas.ofRequest(query) : {};
  return [
    ...[...path.matchAll(PARAMETER)].map(([, name]) => ({
      name,
      in: "path",
      required: true,
      schema: { type: "string" },
    })),
    ...Object.entries(properties).map(([name, schema]) => ({
      name,
      in: "query",
      required: required.includes(name),
      schema,
    })),
  ];
}

function requestBodyOf(body: z.ZodType, schemas: Schemas) {
  const schema = schemas.ofRequest(body);
  // A body's schema lets any `flow` through, as loading it gives better messages.
  if (schema.properties?.flow)
    Object.assign(schema.properties, schemas.ofRequest(z.object({ flow: flowSchema })).properties);
  return { required: Boolean(schema.required?.length), content: asJson(schema) };
}

function successOf({ data, list, bytes }: Route, schemas: Schemas) {
  if (bytes === "answer") return { description: "The file", content: AS_BYTES };
  if (!data) {
    const description = "Server-sent events. The data of each is a JSON object with a `type`.";
    return { description, content: { "text/event-stream": { schema: { type: "string" } } } };
  }
  const answer = z.object(list ? { data: z.array(data), nextCursor: z.string().nullable() } : { data });
  return { description: list ? "One page" : "Success", content: asJson(schemas.ofAnswer(answer)) };
}

/** `GET /flows/:id/versions` is `getFlowsByIdVersions`. */
const operationIdOf = ({ method, path }: Route) =>
  method.toLowerCase() + path.replaceAll(":", "by-").replace(/\W+(\w)/g, (_, letter: string) => letter.toUpperCase());

/** An OpenAPI 3.1 description of the routes, made from the schemas that check their requests. */
export function openApiDocument(routes: Route[]) {
  const schemas = createJsonSchemas();
  const paths: Record<string, Record<string, object>> = {};
  for (const route of routes) {
    (paths[route.path.replace(PARAMETER, "{$1}")] ??= {})[route.method.toLowerCase()] = {
      operationId: operationIdOf(route),
      summary: route.summary,
      description: `The least role that may call it is \`${route.role}\`.`,
      tags: [route.path.split("/")[1]],
      parameters: parametersOf(route, schemas),
      requestBody: route.bytes === "request" ? { content: AS_BYTES } : route.body && requestBodyOf(route.body, schemas),
      responses: { "2XX": successOf(route, schemas), default: { $ref: "#/components/responses/Refusal" } },
    };
  }
  const refusal = asJson(schemas.ofAnswer(z.object({ error: errorBodySchema })));
  return {
    openapi: "3.1.0",
    info: { title: "Runnel", version: VERSION },
    servers: [{ url: "/api/v1" }],
    security: [{ token: [] }],
    paths,
    components: {
      securitySchemes: { token: { type: "http", scheme: "bearer" } },
      responses: { Refusal: { description: "The request was refused or failed", content: refusal } },
      schemas: schemas.components,
    },
  };
}
