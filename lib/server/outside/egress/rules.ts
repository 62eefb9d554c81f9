import ipaddr from "ipaddr.js";
import { Refusal } from "@/lib/actions/network-access";
import { hostAndPort } from "@/lib/flow/connection-types";
import { bareHost, matchesHost, matchesHostAndPort, portOfUrl } from "@/lib/actions/host-patterns";

const GLOBAL_IPV6 = ipaddr.IPv6.parseCIDR("2000::/3");
const NAT64 = ipaddr.IPv6.parseCIDR("64:ff9b::/96");
// Azure's platform services answer on this address, although it lies in a public range.
const AZURE_PLATFORM = "168.63.129.16";

export function isPublicAddress(address: string): boolean {
  const parsed = ipaddr.process(address);
  if (parsed instanceof ipaddr.IPv4) return parsed.range() === "unicast" && parsed.toString() !== AZURE_PLATFORM;
  // On a network with only IPv6, every IPv4 host is reached under this prefix.
  if (parsed.match(NAT64)) return isPublicAddress(parsed.toByteArray().slice(12).join("."));
  return parsed.range() === "unicast" && parsed.match(GLOBAL_IPV6);
}

/** The Fetch Standard's bad ports. The services on them can take the lines of an HTTP request for commands of their own. */
const BLOCKED_PORTS = new Set([
  1, 7, 9, 11, 13, 15, 17, 19, 20, 21, 22, 23, 25, 37, 42, 43, 53, 69, 77, 79, 87, 95, 101, 102, 103, 104, 109, 110,
  111, 113, 115, 117, 119, 123, 135, 137, 139, 143, 161, 179, 389, 427, 465, 512, 513, 514, 515, 526, 530, 531, 532,
  540, 548, 554, 556, 563, 587, 601, 636, 989, 990, 993, 995, 1719, 1720, 1723, 2049, 3659, 4045, 4190, 5060, 5061,
  6000, 6566, 6665, 6666, 6667, 6668, 6669, 6679, 6697, 10080,
]);

/** Throws a `Refusal` for a blocked port, unless the operator exempted the host with that very port. */
export function assertHttpPort(url: URL, exempt: readonly string[]): void {
  const port = portOfUrl(url);
  if (!BLOCKED_PORTS.has(port) || matchesHostAndPort(exempt, url.hostname, port)) return;
  throw new Refusal(
    `Port ${port} belongs to another protocol than HTTP, so requests to it are blocked, as in browsers. Only the server's operator can allow '${url.host}', in RUNNEL_ALLOW_PRIVATE_HOSTS.`,
  );
}

const refusalOf = (host: string, port: number) =>
  new Refusal(
    `Host '${host}' is not a public address. Only the server's operator can allow it, in RUNNEL_ALLOW_PRIVATE_HOSTS. The entry for it is ${hostAndPort(host, port)}.`,
  );

export type Resolver = (hostname: string) => Promise<string[]>;

/**
 * The addresses at which a host may be dialled: its public ones, and those that the operator exempted.
 * The caller must dial these and not look the name up again, since a second answer could differ.
 */
export async function permittedAddresses(
  hostname: string,
  port: number,
  exempt: readonly string[],
  resolve: Resolver,
): Promise<string[]> {
  const host = bareHost(hostname);
  const isExempt = (name: string) => matchesHost(exempt, name, port);
  if (/(^|\.)internal$/.test(host) && !isExempt(host)) throw refusalOf(host, port);
  const addresses = ipaddr.isValid(host) ? [ipaddr.parse(host).toString()] : await resolve(host);
  const permitted = isExempt(host)
    ? addresses
    : addresses.filter((address) => isPublicAddress(address) || isExempt(address));
  if (permitted.length === 0) throw refusalOf(host, port);
  return permitted;
}

const LOCAL_NAME = /^[^.]*$|\.(internal|local|localhost|localdomain|lan|home|corp|intranet|svc|home\.arpa)$/;

/**
 * A proxy chooses the address, so all that the name has here must be permitted. Behind a proxy a public name often has
 * none, and is then judged by itself.
 */
export async function assertMayBeProxied(
  hostname: string,
  port: number,
  exempt: readonly string[],
  resolve: Resolver,
): Promise<void> {
  const host = bareHost(hostname);
  if (matchesHost(exempt, host, port)) return;
  const addresses = ipaddr.isValid(host) ? [host] : await resolve(host).catch(() => []);
  if (addresses.length === 0 && LOCAL_NAME.test(host)) throw refusalOf(host, port);
  if (addresses.length === 0) return;
  const permitted = await permittedAddresses(host, port, exempt, async () => addresses);
  if (permitted.length < addresses.length) throw refusalOf(host, port);
}
