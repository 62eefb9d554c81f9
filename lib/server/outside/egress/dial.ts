import { lookup } from "node:dns/promises";
import { connect, isIP, type Socket, type TcpNetConnectOpts } from "node:net";
import type { Resolver } from "./rules";

const NEXT_ADDRESS_MS = 250;
const CONNECT_MS = 10_000;

export const systemResolver: Resolver = async (hostname) =>
  (await lookup(hostname, { all: true })).map(({ address }) => address);

/** IPv4 and IPv6 take turns, so that a family with no route holds up only one try. */
function inTurns(addresses: string[]): string[] {
  const isLikeFirst = (address: string) => isIP(address) === isIP(addresses[0] ?? "");
  const [like, unlike] = [addresses.filter(isLikeFirst), addresses.filter((address) => !isLikeFirst(address))];
  return addresses.flatMap((_, at) => [like[at], unlike[at]]).filter((address) => address !== undefined);
}

/**
 * Connects to the first of these addresses that answers. A slow try goes on while the next starts, as RFC 8305 has it.
 * Node.js's own `autoSelectFamily` gives it up, and so never reaches a host that is more than 250 ms away.
 */
export function dial(
  addresses: string[],
  port: number,
  open: (options: TcpNetConnectOpts) => Socket = connect,
): Promise<Socket> {
  const waiting = inTurns(addresses);
  const trying = new Set<Socket>();
  const errors: Error[] = [];
  return new Promise((resolve, reject) => {
    let next: NodeJS.Timeout | undefined;
    const deadline = setTimeout(() => end(Object.assign(new Error("timeout"), { code: "ETIMEDOUT" })), CONNECT_MS);

    function end(outcome: Socket | Error) {
      clearTimeout(next);
      clearTimeout(deadline);
      for (const socket of trying) if (socket !== outcome) socket.destroy();
      trying.clear();
      if (outcome instanceof Error) reject(outcome);
      else resolve(outcome);
    }

    function tryNext() {
      clearTimeout(next);
      const host = waiting.shift();
      if (host === undefined) return trying.size === 0 ? end(new AggregateError(errors)) : undefined;
      const socket = open({ host, port, noDelay: true, keepAlive: true, keepAliveInitialDelay: 60_000 });
      trying.add(socket);
      socket.once("connect", () => end(socket));
      socket.on("error", (error) => {
        if (!trying.delete(socket)) return;
        errors.push(error);
        tryNext();
      });
      next = setTimeout(tryNext, NEXT_ADDRESS_MS);
    }
    tryNext();
  });
}
