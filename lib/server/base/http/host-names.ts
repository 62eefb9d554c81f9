import { isIP } from "node:net";

/** The name in a `Host` header, in lower case and without its port or brackets. Empty if it is malformed. */
export const hostnameOf = (host = ""): string =>
  (/^(?:\[([\da-f:.]+)\]|([\w.-]+))(?::\d*)?$/i.exec(host)?.slice(1).join("") ?? "").toLowerCase();

export const isLoopback = (name: string): boolean =>
  name === "localhost" ||
  name.endsWith(".localhost") ||
  name === "::1" ||
  (isIP(name) === 4 && name.startsWith("127."));
