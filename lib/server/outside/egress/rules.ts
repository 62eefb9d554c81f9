import ipaddr from "ipaddr.js";
import { Refusal } from "@/lib/actions/network-access";
import { bareHost, matchesHost } from "@/lib/actions/host-patterns";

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
  const refusal = () =>
    new Refusal(
      `Host '${host}' is not a public address. Only the server's operator can allow it, in RUNNEL_ALLOW_PRIVATE_HOSTS.`,
    );
  if (/(^|\.)internal$/.test(host) && !isExempt(host)) throw refusal();
  const addresses = ipaddr.isValid(host) ? [ipaddr.parse(host).toString()] : await resolve(host);
  const permitted = isExempt(host)
    ? addresses
    : addresses.filter((address) => isPublicAddress(address) || isExempt(address));
  if (permitted.length === 0) throw refusal();
  return permitted;
}
