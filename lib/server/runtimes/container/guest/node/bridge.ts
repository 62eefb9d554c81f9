// The `runnel` module in a container. Its calls go to the server, as they do on the other runtimes.
import { connect, type Socket } from "node:net";
import type { Json } from "@/lib/flow/json";
import { lazy } from "@/lib/flow/lazy";
import { messageOf, StepError } from "@/lib/flow/step-error";
import { createFrameReader, encodeFrame } from "@/lib/sandbox/frames";
import type { Command } from "@/lib/sandbox/protocol";
import { Questions } from "@/lib/sandbox/questions";
import { withReason } from "@/lib/script/errors/thrown";
import type { GuestHost } from "@/lib/script/guest/host";
import { createModule } from "@/lib/script/guest/module";
import { sendRequest } from "@/lib/script/guest/network/request";
import { defineHidden } from "@/lib/script/guest/web/define";
import { parseMarked } from "@/lib/flow/json-integers";
import { markBigIntegers } from "@/lib/script/values/big-integers";
import { encodeValueNow } from "@/lib/script/values/encode";
import { NO_CALLS, type GuestHeader } from "../../wire";
import type { NodeLeftovers } from "./leftovers";
import { readExactly } from "./response";

const WITHOUT_BODY = [204, 205, 304];

function openCalls(port: number) {
  const questions = new Questions((report) => void socket.write(encodeFrame(report)));
  const read = createFrameReader((command) => questions.settle(command as Command & { type: "answer" | "refusal" }));
  const socket: Socket = connect({ port, host: "127.0.0.1", noDelay: true }).on("data", read);
  const { call } = questions.callsOf(0);
  let openCount = 0;
  // An idle connection must not keep the process from noticing that it has nothing left to do.
  return (...args: Parameters<typeof call>) => {
    if (openCount++ === 0) socket.ref();
    return call(...args).finally(() => --openCount === 0 && socket.unref());
  };
}

export function createCall({ callsPort, limits }: GuestHeader, leftovers: NodeLeftovers): GuestHost["call"] {
  const calls = lazy(() => openCalls(Number(callsPort)));
  return async (method, args, { content } = {}) => {
    if (callsPort === undefined) throw withReason("config", new Error(NO_CALLS));
    // Made here, while the script's own line is on the stack.
    const failure = new Error();
    const json = encodeValueNow(args, limits) ?? "null";
    try {
      const answer = await leftovers.track(() => calls()(method, { json, content }));
      return { value: parseMarked(markBigIntegers(answer.json)) as Json, content: answer.content };
    } catch (error) {
      failure.message = messageOf(error);
      throw error instanceof StepError ? withReason(error.failure.reason, failure) : failure;
    }
  };
}

export function createRunnel(host: Pick<GuestHost, "call" | "tools" | "features">, leftovers: NodeLeftovers) {
  async function send(
    connection: string | undefined,
    target: RequestInfo | URL,
    options?: RequestInit,
  ): Promise<Response> {
    const failure = new TypeError("fetch failed");
    // Node.js takes no relative address, which a connection does.
    const relative = connection !== undefined && !(target instanceof Request) ? String(target) : undefined;
    const request = new Request(relative === undefined ? target : "http://connection.invalid", options);
    const { method, headers, redirect, signal } = request;
    const url = relative ?? request.url;
    const bytes = request.body ? new Uint8Array(await leftovers.track(() => request.arrayBuffer())) : undefined;
    const body = typeof options?.body === "string" ? options.body : bytes;
    const answer = await sendRequest(host, { url, method, headers, redirect, signal }, body, failure, connection);
    const response = new Response(WITHOUT_BODY.includes(answer.status) ? null : answer.content, answer);
    defineHidden(response, { url: answer.url, redirected: answer.redirected });
    return leftovers.trackReading(readExactly(response));
  }

  return createModule(
    host,
    (target: RequestInfo | URL, options?: RequestInit) => send(undefined, target, options),
    send,
  );
}
