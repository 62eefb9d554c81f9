import ipaddr from "ipaddr.js";
import type { NetworkAccess } from "@/lib/script/job";
import { NETWORK_OFF_MESSAGE } from "@/lib/script/network";
import { bareHost, matchesHost } from "../../base/host-patterns";

/** The rules forbid this request. A script sees a 403, and a step fails. */
export class Refusal extends Error {}

/** Throws unless a step with this setting may contact the host. Whether its address is public is a separate question. */
export function assertAccess(access: NetworkAccess, hostname: string, port: number): void {
  if (access === "off") throw new Refusal(NETWORK_OFF_MESSAGE);
  if (access !== "on" && !matchesHost(access.allowedHostnames, hostname, port)) {
    throw new Refusal(
      `Host '${bareHost(hostname)}' is not in the sandbox networkAccess allowlist. Add it under the step's Allowed Hostnames.`,
    );
  }
}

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
