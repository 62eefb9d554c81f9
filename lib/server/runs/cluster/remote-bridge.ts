// A script on another machine makes its calls through the machine that has its run.
import type { Payload } from "@/lib/actions/define-action";
import type { Failure } from "@/lib/flow/failure";
import { StepError, toFailure } from "@/lib/flow/step-error";
import { joinPacket, toPacket } from "@/lib/sandbox/packet";
import type { Bus, Unsubscribe } from "../../db/bus";
import type { Bridge } from "../../runtimes/open-calls";

/** The bus carries only JSON. */
interface Carried {
  json: string;
  text?: string;
  base64?: string;
}

type Call = { method: string; input: Carried };
type Answer = { answer: Carried } | { failure: Failure };

function pack(payload: Payload): Carried {
  const { json, content } = toPacket(payload);
  return typeof content === "object"
    ? { json, base64: Buffer.from(content).toString("base64") }
    : { json, text: content };
}

const unpack = ({ json, text, base64 }: Carried): Payload =>
  joinPacket({ json, content: base64 === undefined ? text : Buffer.from(base64, "base64") }, Infinity);

export const offerBridge = (bus: Bus, topic: string, bridge: Bridge, signal: AbortSignal): Promise<Unsubscribe> =>
  bus.answer<Call>(topic, ({ method, input }): Promise<Answer> =>
    bridge(method, unpack(input), signal).then(
      (answer) => ({ answer: pack(answer) }),
      (error: unknown) => ({ failure: toFailure(error) }),
    ),
  );

export const remoteBridge =
  (bus: Bus, topic: string): Bridge =>
  async (method, input, signal) => {
    const [reply] = await bus.ask<Answer>(topic, { method, input: pack(input) } satisfies Call, signal);
    if (!reply) throw new Error("The machine that has this run did not answer.");
    if ("failure" in reply) throw new StepError(reply.failure);
    return unpack(reply.answer);
  };
