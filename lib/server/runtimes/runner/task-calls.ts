import { isDeepStrictEqual } from "node:util";
import { MEGABYTE } from "@/lib/flow/limits";
import { packetLength } from "@/lib/sandbox/packet";
import type { Packet } from "@/lib/sandbox/sandbox";
import type { OpenCalls } from "../open-calls";

interface Made {
  method: string;
  input: Packet;
  answer: Promise<Packet>;
}

const MAX_KEPT_LENGTH = MEGABYTE;
/** What a call takes beside its input and its answer. */
const CALL_LENGTH = 500;
/** Calls that run side by side can come in another order, so a new one waits this long for the earlier ones. */
const REORDER_MS = 2000;

const isSame = (one: Packet, other: Packet) => one.json === other.json && isDeepStrictEqual(one.content, other.content);

/**
 * A task's calls, which outlive its attempts. A script whose process was ended for another's fault starts again, and
 * is handed the answers that it had, so that no call is made twice.
 */
export class TaskCalls {
  /** Unset when they are not wanted, or have grown too large. */
  private made?: Made[];
  private keptLength = 0;
  /** What the script has yet to ask again. */
  private owed: Made[] = [];
  private readonly held = new Set<() => void>();
  private timer?: NodeJS.Timeout;

  constructor(
    private readonly open: OpenCalls,
    shouldKeep: boolean,
    /** The script has started again, and asks for something else than it did. */
    private readonly onStrayed: () => void,
  ) {
    if (shouldKeep) this.made = [];
  }

  get isBehind(): boolean {
    return this.owed.length > 0;
  }

  /** Prepares for the script's second start. False when its calls were not kept. */
  rewind(): boolean {
    if (!this.made) return false;
    [this.owed, this.made] = [this.made, undefined];
    return true;
  }

  call(method: string, input: Packet): Promise<Packet> {
    if (this.isBehind) return this.repeat(method, input);
    const answer = this.open.call(method, input);
    if (!this.made) return answer;
    this.made.push({ method, input, answer });
    this.count(packetLength(input) + CALL_LENGTH);
    answer.then(
      (packet) => this.count(packetLength(packet)),
      () => {},
    );
    return answer;
  }

  close(): void {
    clearTimeout(this.timer);
    this.open.close();
  }

  private repeat(method: string, input: Packet): Promise<Packet> {
    const at = this.owed.findIndex((made) => made.method === method && isSame(made.input, input));
    const [made] = at < 0 ? [] : this.owed.splice(at, 1);
    if (!made) {
      // It may be an earlier call that has come out differently, so it must not go out yet.
      this.timer ??= setTimeout(this.onStrayed, REORDER_MS);
      return new Promise<void>((resolve) => this.held.add(resolve)).then(() => this.open.call(method, input));
    }
    if (this.isBehind) this.timer?.refresh();
    else {
      clearTimeout(this.timer);
      for (const release of this.held) release();
    }
    return made.answer;
  }

  private count(length: number): void {
    this.keptLength += length;
    if (this.keptLength > MAX_KEPT_LENGTH) this.made = undefined;
  }
}
