// Connections through the proxy. Modules are required late, as most scripts use none of them.
import type * as Http from "node:http";
import { createRequire } from "node:module";
import { connect, isIP, type Socket } from "node:net";
import type * as Tls from "node:tls";
import { lazy } from "@/lib/flow/lazy";
import { OWN_HOST, PROXY_PORT } from "../../wire";

export const requireLate = createRequire(__filename);

/** A remote sandbox has a network of its own. */
export const HAS_PROXY = process.env.HTTP_PROXY === `http://127.0.0.1:${PROXY_PORT}`;

const REFUSED = "ERR_NETWORK_REFUSED";
export const isRefusal = (error: NodeJS.ErrnoException): boolean => error.code === REFUSED;

function openTunnel(host: string, port: number): Promise<Socket> {
  return new Promise((resolve, reject) => {
    if (host === OWN_HOST) {
      const own: Socket = connect(port, "127.0.0.1", () => resolve(own)).once("error", reject);
      return;
    }
    (requireLate("node:http") as typeof Http)
      .request({
        method: "CONNECT",
        path: `${isIP(host) === 6 ? `[${host}]` : host}:${port}`,
        createConnection: () => connect(PROXY_PORT, "127.0.0.1"),
      })
      .once("connect", ({ statusCode, statusMessage }, socket: Socket) => {
        if (statusCode === 200) return resolve(socket);
        socket.destroy();
        reject(Object.assign(new Error(statusMessage), { code: statusCode === 403 ? REFUSED : "ECONNREFUSED" }));
      })
      .once("error", reject)
      .end();
  });
}

/** With `tls`, the socket is encrypted from end to end and its certificate has been checked. */
export async function dial(hostname: string, port: number, tls?: Tls.ConnectionOptions): Promise<Socket> {
  const host = hostname.replace(/^\[|\]$/g, "");
  const socket = await openTunnel(host, port);
  if (!tls) return socket;
  const servername = tls.servername || (isIP(host) ? undefined : host);
  return new Promise((resolve, reject) => {
    const secure: Socket = (requireLate("node:tls") as typeof Tls)
      .connect({ ...tls, socket, host, servername }, () => resolve(secure))
      .once("error", reject);
  });
}

/** `node:http` and `node:https` do not read the proxy variables, and most packages are built on them. */
export const routeHttpModules = lazy(() => {
  if (!HAS_PROXY) return;
  for (const name of ["node:http", "node:https"]) {
    const createConnection = (
      options: Tls.ConnectionOptions & { socketPath?: string },
      done: (error: Error | null, socket?: Socket) => void,
    ) => {
      if (options.socketPath) return connect(options.socketPath);
      dial(options.host ?? "localhost", Number(options.port), name === "node:https" ? options : undefined).then(
        (socket) => done(null, socket),
        done,
      );
    };
    Object.assign((requireLate(name) as typeof Http).Agent.prototype, { createConnection });
  }
});
