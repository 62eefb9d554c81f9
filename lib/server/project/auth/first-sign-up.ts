import type { IncomingMessage } from "node:http";
import { ApiError } from "@/lib/sdk";
import { hostnameOf, isLoopback } from "../../base/http/host-names";
import { keyFor } from "../../base/secret-key";
import type { Settings } from "../../base/settings";
import { hashKey, sameHash } from "./keys";

const PROXY_HEADERS = ["forwarded", "x-forwarded-for", "x-forwarded-host", "x-real-ip", "via"];

/** Whether the settings say that others can reach this server. */
export const isExposed = ({ host, publicUrl, allowedHosts }: Settings): boolean =>
  [host, ...allowedHosts.map(hostnameOf), ...(publicUrl ? [hostnameOf(new URL(publicUrl).host)] : [])].some(
    (name) => !isLoopback(name),
  );

/** A proxy or a tunnel also connects from loopback, but on behalf of anyone. */
export const needsCode = (settings: Settings, { headers }: IncomingMessage): boolean =>
  isExposed(settings) || !isLoopback(hostnameOf(headers.host)) || PROXY_HEADERS.some((name) => name in headers);

/** It comes from the server's key, so every process of one installation prints and takes the same code. */
const codeOf = (settings: Settings) => keyFor(settings, "first sign-up").toString("hex", 0, 8).toUpperCase();

export const codeNotice = (settings: Settings): string =>
  `The code for the first sign-up is ${codeOf(settings).replace(/.{4}(?!$)/g, "$&-")}`;

export function checkCode(settings: Settings, typed = ""): void {
  if (sameHash(hashKey(typed.replace(/[\s\p{Pd}]/gu, "").toUpperCase()), hashKey(codeOf(settings)))) return;
  const fault = typed ? "That code is wrong." : "The first sign-up needs a code.";
  throw new ApiError(403, "FORBIDDEN", `${fault} The server prints it in its log.`);
}
