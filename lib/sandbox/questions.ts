import { stepError } from "@/lib/flow/step-error";
import { BOUNDS, type Command, type Report } from "./protocol";
import type { Packet } from "./sandbox";

interface Asker {
  resolve(answer: Command & { type: "answer" }): void;
  reject(error: Error): void;
}

/** What a host has asked of its caller, and has had no answer to. */
export class Questions {
  private readonly open = new Map<number, Asker>();
  private last = 0;

  constructor(private readonly send: (report: Report) => void) {}

  asset(path: string): Promise<Uint8Array<ArrayBuffer>> {
    return new Promise((resolve, reject) => {
      this.open.set(++this.last, { resolve: ({ body }) => resolve(body as Uint8Array<ArrayBuffer>), reject });
      this.send({ type: "asset", question: this.last, path });
    });
  }

  /** The bridge calls of one run. Each goes out at once, unless too many are open, when it waits for its turn. */
  callsOf(id: number) {
    const mine = new Set<number>();
    const waiting = new Set<() => void>();
    let isOver = false;

    const answered = (question: number) => {
      mine.delete(question);
      const [next] = waiting;
      if (next && waiting.delete(next)) next();
    };
    return {
      call: (method: string, { json, content, readings }: Packet) =>
        new Promise<Packet>((resolve, reject) => {
          const ask = () => {
            const question = ++this.last;
            mine.add(question);
            this.open.set(question, {
              resolve: (answer) => (
                answered(question),
                resolve({ json: answer.body as string, content: answer.content })
              ),
              reject: (error) => (answered(question), reject(error)),
            });
            this.send({ type: "call", id, question, method, body: json, content, readings });
          };
          if (isOver) return;
          if (mine.size < BOUNDS.openCalls) ask();
          else waiting.add(ask);
        }),
      /** An open call would keep the run's whole interpreter in memory. */
      forget: () => {
        isOver = true;
        for (const question of mine) this.open.delete(question);
      },
    };
  }

  settle(command: Command & { type: "answer" | "refusal" }): void {
    const asker = this.open.get(command.question);
    this.open.delete(command.question);
    if (command.type === "answer") asker?.resolve(command);
    else asker?.reject(command.reason ? stepError(command.reason, command.message) : new Error(command.message));
  }
}
