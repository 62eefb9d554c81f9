import { lookup } from "node:dns/promises";
import { isIP, type LookupFunction, type Socket } from "node:net";
import { Agent, buildConnector } from "undici";
import type { Resolver } from "./rules";

export const systemResolver: Resolver = async (hostname) =>
  (await lookup(hostname, { all: true })).map(({ address }) => address);

/** Socket options that dial these addresses, whatever the name would resolve to now. */
export function dialOnly(addresses: string[]): { autoSelectFamily: true; lookup: LookupFunction } {
  const found = addresses.map((address) => ({ address, family: isIP(address) }));
  return { autoSelectFamily: true, lookup: (_hostname, _options, answer) => answer(null, found) };
}

/** A connection pool whose every socket goes to an address that `addressesOf` gave. Callers set their own time limits. */
export const createDispatcher = (
  addressesOf: (hostname: string, port: number) => Promise<string[]>,
  maxMessageBytes: number,
  onSocket?: (socket: Socket) => void,
): Agent =>
  new Agent({
    headersTimeout: 0,
    bodyTimeout: 0,
    webSocket: { maxPayloadSize: maxMessageBytes },
    connect(options, connected) {
      const port = Number(options.port) || (options.protocol === "https:" ? 443 : 80);
      addressesOf(options.hostname, port)
        .then((addresses) =>
          buildConnector(dialOnly(addresses))(options, (...result) => {
            if (result[1]) onSocket?.(result[1]);
            connected(...result);
          }),
        )
        .catch((error: Error) => connected(error, null));
    },
  });
