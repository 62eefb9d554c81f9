import type { IncomingMessage, Server } from "node:http";
import type { Duplex } from "node:stream";

/** In development, hands Next the WebSocket by which it reloads pages. Any other offer of an upgrade is declined. */
export function shareUpgrades(server: Server, nexts: Server): void {
  server.on("upgrade", (request: IncomingMessage, socket: Duplex, head: Buffer) => {
    const { method, url, httpVersion, headersDistinct } = request;
    if (url?.startsWith("/_next/")) return void nexts.emit("upgrade", request, socket, head);
    // Node.js has let go of the connection, so it gets the request once more, without the offer.
    const lines = Object.entries(headersDistinct).flatMap(([name, values = []]) =>
      name === "upgrade" ? [] : values.map((value) => `${name}: ${value}\r\n`),
    );
    const start = Buffer.from(`${method} ${url} HTTP/${httpVersion}\r\n${lines.join("")}\r\n`, "latin1");
    socket.unshift(Buffer.concat([start, head]));
    server.emit("connection", socket);
  });
}
