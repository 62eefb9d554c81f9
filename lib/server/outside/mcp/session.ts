// The SDK's requests go through the run's connection, which adds the credentials and masks them in answers.
import { Client, StreamableHTTPClientTransport, type jsonSchemaValidator } from "@modelcontextprotocol/client";
import type { JsonObject } from "@/lib/flow/json";
import { newMark } from "@/lib/flow/json-text";
import { messageOf, StepError, stepError } from "@/lib/flow/step-error";
import { summaryOf } from "@/lib/openapi/operation";
import { assertSucceeded } from "@/lib/steps/http/response";
import { VERSION } from "../../base/installation";
import type { ConnectionApi } from "../../project/resources/connection-api";
import type { Wire } from "./index";
import { answerOf, operationOf, textOf } from "./values";

const TIMEOUT_MS = { opening: 20_000, call: 300_000 };

/** The SDK would compile another's schema, and run its patterns, in this process. */
const UNCHECKED: jsonSchemaValidator = {
  getValidator: () => (data) => ({ valid: true, data: data as never, errorMessage: undefined }),
};

/** `onLost` hears that the session is of no more use. */
export async function openSession(connection: string, wire: Wire, onLost: () => void, signal?: AbortSignal) {
  // The SDK cannot write a BigInt, so one crosses it as marked text.
  const mark = newMark();
  const marked = (input: JsonObject) =>
    JSON.parse(
      JSON.stringify(input, (_name, one: unknown) => (typeof one === "bigint" ? mark + one : one)),
    ) as JsonObject;

  async function fetch(_url: string | URL, init: RequestInit = {}): Promise<Response> {
    const { method = "GET" } = init;
    // Nothing here listens for the server's own news.
    if (method === "GET") return new Response(null, { status: 405 });
    const body = (init.body as string | undefined)?.replace(new RegExp(`"${mark}(-?\\d+)"`, "g"), "$1");
    const headers = Object.fromEntries(new Headers(init.headers));
    const timeoutMs = method === "POST" ? TIMEOUT_MS.call : TIMEOUT_MS.opening;
    const request = { method, url: "", connection, headers, body, timeoutMs, secrets: [] };
    const until = init.signal ?? new AbortController().signal;
    const answer =
      method === "POST"
        ? await wire.stream(request, until)
        : { ...(await wire.http(request, until)), lines: undefined };
    if (answer.status === 404) onLost();
    assertSucceeded(answer);
    const content =
      answer.lines?.pipeThrough(new TextEncoderStream()) ??
      (answer.body.length > 0 ? new Uint8Array(answer.body) : null);
    const passed = Object.entries(answer.headers).filter(([name]) => /^(content-type|mcp-)/.test(name));
    return new Response(content, { status: answer.status, headers: passed });
  }

  function fail(error: unknown): never {
    const {
      reason = "http" as const,
      message = messageOf(error),
      ...rest
    } = error instanceof StepError ? error.failure : {};
    throw stepError(reason, `The MCP server of the connection "${connection}" failed. ${message.slice(0, 1000)}`, rest);
  }

  // The address is never reached: the connection has the real one.
  const transport = new StreamableHTTPClientTransport(new URL("https://mcp.invalid"), { fetch });
  const client = new Client({ name: "runnel", version: VERSION }, { jsonSchemaValidator: UNCHECKED });
  const close = () => transport.terminateSession().finally(() => client.close());
  const opening = { signal, timeout: TIMEOUT_MS.opening };
  const { tools } = await client
    .connect(transport, opening)
    .then(() => client.listTools(undefined, opening))
    .catch((error: unknown) => (close().catch(() => {}), fail(error)));
  const operations = tools.map(operationOf);
  const api: ConnectionApi = {
    baseUrl: "https://mcp.invalid",
    summaries: operations.map(summaryOf),
    operation: (id) => operations.find((one) => one.id === id),
    appOf: () => undefined,
    mcp: {
      schemaOf: (id) => tools.find(({ name }) => name === id)?.inputSchema as JsonObject | undefined,
      async call(name, input, until, timeout = TIMEOUT_MS.call) {
        const result = await client
          .callTool({ name, arguments: marked(input) }, { signal: until, timeout })
          .catch(fail);
        if (result.isError) throw stepError("exception", `The tool "${name}" failed: ${textOf(result).slice(0, 2000)}`);
        return answerOf(result);
      },
    },
  };
  return { ...api, close };
}
