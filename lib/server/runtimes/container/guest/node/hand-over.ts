import { readFileSync } from "node:fs";
import { createServer } from "node:net";

/**
 * In a jail, opens the ports that the server asks for and hands it the listening sockets, which it then answers from
 * outside. The server sends the job only after closing that channel, so no user's code ever holds it.
 */
export async function receiveJob(): Promise<string> {
  if (process.send) {
    const closed = new Promise((resolve) => process.once("disconnect", resolve));
    const listeners = (process.env.RUNNEL_PORTS ?? "").split(",").map((port) => {
      const listener = createServer();
      return listener.listen(Number(port), "127.0.0.1", () => process.send?.(port, listener));
    });
    await closed;
    for (const listener of listeners) listener.close();
    delete process.send;
  }
  delete process.env.RUNNEL_PORTS;
  return readFileSync(0, "utf8");
}
