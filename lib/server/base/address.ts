import { isIPv6 } from "node:net";
import type { Settings } from "./settings";

export function urlOf(host: string, port: number): string {
  const name = host === "0.0.0.0" || host === "::" ? "localhost" : host;
  return `http://${isIPv6(name) ? `[${name}]` : name}:${port}`;
}

/** Where people reach this server, for the links that it hands out. */
export const addressOf = ({ publicUrl, host, port }: Settings): string => publicUrl ?? urlOf(host, port);
