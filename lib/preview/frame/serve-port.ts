import type { Order } from "@/lib/sandbox/protocol";
import { serveSandbox, type CreateSandbox } from "@/lib/sandbox/serve";

/** The preview's worker: one sandbox, served over the port that the frame hands it. */
export function servePort(create: CreateSandbox): void {
  addEventListener(
    "message",
    ({ ports: [port] }: MessageEvent) => {
      if (!port) return;
      const { obey } = serveSandbox(create, (report) => port.postMessage(report));
      port.onmessage = ({ data }: MessageEvent<Order>) => obey(data);
    },
    { once: true },
  );
}
