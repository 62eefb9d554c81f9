import { setMaxListeners } from "node:events";
import type { Payload } from "@/lib/actions/define-action";
import { formatBytes, MEGABYTE, type SizeLimits } from "@/lib/flow/limits";
import { packetLength, servePacket } from "@/lib/sandbox/packet";
import type { Packet } from "@/lib/sandbox/sandbox";

/** Checks a call against the job's grants and carries it out. `signal` aborts when the script ends. */
export type Bridge = (method: string, input: Payload, signal: AbortSignal) => Promise<Payload>;

/** The open calls of one script may hold this many of the largest requests. */
const OPEN_REQUESTS = 4;

/** Room for a guest's largest message: a value, a request, or a WebSocket's message as Base64. */
export const maxFrameBytes = ({ outputBytes, requestBytes }: SizeLimits): number =>
  2 * Math.max(outputBytes, requestBytes) + 16 * MEGABYTE;

/** One script's calls to its bridge, with a bound on what they hold of the server's memory. */
export class OpenCalls {
  private readonly ended = new AbortController();
  private heldLength = 0;

  constructor(
    private readonly bridge: Bridge,
    private readonly limits: SizeLimits,
  ) {
    setMaxListeners(0, this.ended.signal);
  }

  async call(method: string, input: Packet): Promise<Packet> {
    const [length, maxLength] = [packetLength(input), OPEN_REQUESTS * this.limits.requestBytes];
    if (this.heldLength + length > maxLength)
      throw new Error(
        `The script's open calls hold more than ${formatBytes(maxLength)}. Await some before making more.`,
      );
    this.heldLength += length;
    try {
      const call = (name: string, args: Payload) => this.bridge(name, args, this.ended.signal);
      return await servePacket(method, input, call, this.limits.jsonDepth, this.limits.jsonValues);
    } finally {
      this.heldLength -= length;
    }
  }

  close(): void {
    this.ended.abort();
  }
}
