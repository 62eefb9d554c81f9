import type { Command } from "@/lib/sandbox/protocol";
import { serveSandbox, type CreateSandbox } from "@/lib/sandbox/serve";
import { afterHold, expand, type HoldCommand, type Texts } from "../large-texts";

/** The preview's worker: one sandbox, served over the port that the frame hands it. */
export function servePort(create: CreateSandbox): void {
  addEventListener(
    "message",
    ({ ports: [port] }: MessageEvent) => {
      if (!port) return;
      const { obey } = serveSandbox(create, (report) => port.postMessage(report));
      let held: Texts = new Map();
      port.onmessage = ({ data }: MessageEvent<Command | HoldCommand>) => {
        if (data.type === "hold") held = afterHold(held, data);
        else
          obey(
            data.type === "run" && typeof data.body === "string" ? { ...data, body: expand(data.body, held) } : data,
          );
      };
    },
    { once: true },
  );
}
