// The server's end of a jail's bridge calls. Any of the script's processes can connect, so nothing here is trusted.
import type { Socket } from "node:net";
import type { Failure } from "@/lib/flow/failure";
import { MEGABYTE, type SizeLimits } from "@/lib/flow/limits";
import { failure } from "@/lib/flow/step-error";
import { createFrameReader, encodeFrame } from "@/lib/sandbox/frames";
import { BOUNDS } from "@/lib/sandbox/protocol";
import { answerCall, brokenProtocol, settleQuestion } from "@/lib/sandbox/remote";
import { callSchema } from "@/lib/sandbox/report-schema";
import { maxFrameBytes, OpenCalls, type Bridge } from "../open-calls";

const MAX_UNREAD_BYTES = 512 * MEGABYTE;
const TOO_MUCH = failure("size", "The script sent the server more at once than its size limits allow.");
const UNREAD = failure("memory", "The script asked for more data than it could take in.");

/** `broken` is called when the jail should be ended. The bounds hold for all its connections together. */
export function serveCalls(bridge: Bridge, limits: SizeLimits, broken: (verdict: Failure) => void) {
  const calls = new OpenCalls(bridge, limits);
  const maxBytes = maxFrameBytes(limits);
  const held = { calls: 0, arrivingBytes: 0, unreadBytes: 0 };

  async function answer(socket: Socket, call: Parameters<typeof answerCall>[0]) {
    const frame = encodeFrame(await settleQuestion(call.question, () => answerCall(call, calls)));
    held.calls--;
    if ((held.unreadBytes += frame.length) > MAX_UNREAD_BYTES) broken(UNREAD);
    else socket.write(frame, () => (held.unreadBytes -= frame.length));
  }

  function connect(socket: Socket) {
    let arrivingBytes = 0;
    function release() {
      held.arrivingBytes -= arrivingBytes;
      arrivingBytes = 0;
    }
    const read = createFrameReader((message) => {
      release();
      const call = callSchema.parse(message);
      if (++held.calls > 2 * BOUNDS.openCalls) throw new RangeError();
      void answer(socket, call);
    }, maxBytes);
    socket.once("close", release).on("data", (chunk: Buffer) => {
      try {
        arrivingBytes += chunk.length;
        if ((held.arrivingBytes += chunk.length) > 2 * maxBytes) throw new RangeError();
        read(chunk);
      } catch (error) {
        socket.destroy();
        broken(error instanceof RangeError ? TOO_MUCH : brokenProtocol("a broken message"));
      }
    });
  }

  return { connect, close: () => calls.close() };
}
