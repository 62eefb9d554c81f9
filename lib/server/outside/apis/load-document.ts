import { execFile } from "node:child_process";
import { createRequire } from "node:module";
import pLimit from "p-limit";
import type { Json } from "@/lib/flow/json";
import { parseInSlices } from "@/lib/flow/json-slices";
import { JsonTextError } from "@/lib/flow/json-text";
import { formatBytes, MEGABYTE, type SizeLimits } from "@/lib/flow/limits";
import { mediaTypeOf } from "@/lib/flow/media-type";
import { messageOf } from "@/lib/flow/step-error";
import { decodeText } from "@/lib/flow/text";
import type { Api } from "@/lib/openapi/operation";
import { readDocument } from "@/lib/openapi/read-document";
import { DocumentError } from "@/lib/openapi/source";
import type { Egress } from "../egress";

const FETCH_MS = 60_000;
const YAML_MS = 60_000;
const MAX_YAML_BYTES = 12 * MEGABYTE;

/** Aliases may repeat a part any number of times, so the limit is on what is written out. */
const YAML_TO_JSON = `
const [, library, limit] = process.argv;
let size = 0;
function count(key, value) {
  if ((size += key.length + 4 + (typeof value === "string" ? value.length : 0)) < limit) return value;
  throw new Error("Its aliases expand to too much");
}
try {
  const options = { merge: true, uniqueKeys: false, maxAliasCount: -1, logLevel: "error" };
  process.stdout.write(JSON.stringify(require(library).parse(fs.readFileSync(0, "utf8"), options), count));
} catch (error) {
  process.stderr.write(error.message.split("\\n")[0].replace(/:$/, ""));
  process.exitCode = 2;
}`;

/** Reading YAML takes seconds a megabyte and cannot give way, so it has a process of its own. */
const yamlToJson = (text: string, maxBytes: number) =>
  new Promise<string>((resolve, reject) => {
    const library = createRequire(import.meta.url).resolve("yaml");
    const flags = ["--max-old-space-size=1024", "--eval", YAML_TO_JSON, library, String(maxBytes)];
    const options = { env: { NODE_ENV: "production" as const }, timeout: YAML_MS, maxBuffer: 2 * maxBytes };
    const child = execFile(process.execPath, flags, options, (error, json, fault) => {
      if (!error) return resolve(json);
      const cause =
        error.code === 2
          ? `It is not valid YAML: ${fault.slice(0, 300)}.`
          : "It is too much to read as YAML. Give it as JSON.";
      reject(new DocumentError(cause));
    });
    // A process that ends early has said why.
    child.stdin?.on("error", () => {}).end(text);
  });

async function parse(whole: string, limits: SizeLimits): Promise<Json> {
  const text = whole.replace(/^\uFEFF/, "");
  const [first] = /\S/.exec(text) ?? [];
  if (!first) throw new DocumentError("It is empty.");
  if (first === "<") throw new DocumentError("It is a web page. Look there for the link to the JSON or YAML file.");
  const isJson = first === "{" || first === "[";
  if (!isJson && text.length > MAX_YAML_BYTES)
    throw new DocumentError(`It is more than ${formatBytes(MAX_YAML_BYTES)} of YAML. Give it as JSON.`);
  try {
    return await parseInSlices(isJson ? text : await yamlToJson(text, limits.requestBytes), limits);
  } catch (error) {
    if (!(error instanceof JsonTextError)) throw error;
    throw new DocumentError(isJson ? `It cannot be read as JSON: ${error.message}.` : `${error.problem}.`);
  }
}

/** It is sent no credential. */
async function download(url: string, egress: Egress) {
  const signal = AbortSignal.timeout(FETCH_MS);
  const headers: [string, string][] = [["accept", "application/json, application/yaml, */*;q=0.5"]];
  const response = await egress.send({ method: "GET", url, headers, access: "on" }, signal).catch((error: unknown) => {
    throw new DocumentError(
      signal.aborted ? `Its address did not answer within ${FETCH_MS / 1000} seconds.` : messageOf(error),
    );
  });
  const advice = [401, 403].includes(response.status) ? " Download the file yourself, and upload it." : "";
  if (response.status >= 300) throw new DocumentError(`Its address answered with status ${response.status}.${advice}`);
  const text = decodeText(response.body, mediaTypeOf(response.headers.get("content-type")).charset);
  if (text === undefined) throw new DocumentError("Its address gave something other than text.");
  return { text, from: response.url };
}

/** A large document takes hundreds of megabytes while it is read. */
const oneAtATime = pLimit(1);

/** From the document itself, its text or its address. Throws a `DocumentError`. */
export async function loadDocument(given: Json, egress: Egress): Promise<{ api: Api; url?: string }> {
  const url = typeof given === "string" && /^\s*https?:\/\/\S+\s*$/i.test(given) ? given.trim() : undefined;
  const { text = given, from } = url ? await download(url, egress) : {};
  const api = await oneAtATime(async () =>
    readDocument(typeof text === "string" ? await parse(text, egress.limits) : text),
  );
  const server = api.server ?? "/";
  // The format makes a server's address relative to the document's.
  return { api: from && URL.canParse(server, from) ? { ...api, server: new URL(server, from).href } : api, url };
}
