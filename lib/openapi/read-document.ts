import { isJsonObject, type Json, type JsonObject } from "@/lib/flow/json";
import type { Api, Operation } from "./operation";
import { readOperation, serverOf, type Reader } from "./read-operation";
import { createSchemaReader } from "./read-schema";
import { DocumentError, Source } from "./source";

const METHODS = ["get", "post", "put", "patch", "delete", "head", "options"];
export const MAX_OPERATIONS = 20_000;
const SLICE_MS = 10;

function assertOpenApi(root: Json): asserts root is JsonObject {
  const { openapi, swagger, info, item } = isJsonObject(root) ? root : ({} as JsonObject);
  const version = openapi ?? swagger;
  if (info && item && !version) throw new DocumentError("It is a Postman collection. Convert it to OpenAPI first.");
  if (typeof version !== "string" && typeof version !== "number")
    throw new DocumentError('It has no field "openapi" or "swagger", so it does not describe an API.');
  if (!(openapi ? /^3(\.[01](\.|$)|$)/ : /^2(\.0|$)/).test(String(version)))
    throw new DocumentError(`It is of version ${String(version).slice(0, 20)}. Runnel reads 2, 3.0 and 3.1.`);
}

function serverOfVersion2({ source }: Reader): string | undefined {
  const { schemes, host, basePath } = source.root;
  const path = source.name(basePath) ?? "";
  if (typeof host !== "string") return path || undefined;
  const offered = source.list(schemes);
  return `${offered.includes("http") && !offered.includes("https") ? "http" : "https"}://${source.name(host)}${path}`;
}

/** An id that two operations have names neither, so that a step never means one today and the other tomorrow. */
function withOwnIds(operations: Operation[]): Operation[] {
  const counts = new Map<string, number>();
  for (const { id } of operations) counts.set(id, (counts.get(id) ?? 0) + 1);
  return operations.map((one) =>
    one.id && counts.get(one.id) === 1 ? one : { ...one, id: `${one.method} ${one.path}` },
  );
}

/** Gives the thread up every few milliseconds. Throws a `DocumentError`. */
export async function readDocument(root: Json, { isApp = false } = {}): Promise<Api> {
  assertOpenApi(root);
  const source = new Source(root);
  const { read: schema, next, schemas } = createSchemaReader(source);
  const reader = { source, schema, isApp, isVersion2: !root.openapi };
  let sliceEndsMs = performance.now() + SLICE_MS;
  async function giveWay() {
    if (performance.now() < sliceEndsMs) return;
    await new Promise((resolve) => setTimeout(resolve));
    sliceEndsMs = performance.now() + SLICE_MS;
  }

  const operations: Operation[] = [];
  for (const [path, reference] of source.entries(root.paths)) {
    const item = path.startsWith("/") ? source.object(reference) : {};
    for (const method of METHODS.filter((name) => isJsonObject(item[name]))) {
      if (operations.push(readOperation(reader, path, method, item)) > MAX_OPERATIONS)
        throw new DocumentError(
          `It has more than ${MAX_OPERATIONS.toLocaleString("en")} operations. Leave out the paths that you do not need.`,
        );
      await giveWay();
    }
  }
  while (next()) await giveWay();
  const unfollowed = source.unfollowed.size;
  if (operations.length === 0)
    throw new DocumentError(
      unfollowed > 0
        ? "Its paths are in other files, which Runnel does not follow. Bundle them into one file."
        : 'It has no operations under "paths".',
    );

  const info = source.object(root.info);
  return {
    title: source.words(info.title, 120) ?? "",
    version: source.name(info.version)?.slice(0, 40) ?? "",
    server: reader.isVersion2 ? serverOfVersion2(reader) : serverOf(reader, root.servers),
    operations: withOwnIds(operations),
    schemas,
    unfollowed,
  };
}
