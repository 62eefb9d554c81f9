import type { NetworkAccess } from "@/lib/script/job";
import { NETWORK_OFF_MESSAGE } from "@/lib/script/network";
import { bareHost, matchesHost } from "./host-patterns";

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
