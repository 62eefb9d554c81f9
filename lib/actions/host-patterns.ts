import ipaddr from "ipaddr.js";

/** As the rules compare it: without the brackets of an IPv6 address, or the final dot of a full name. */
export const bareHost = (hostname: string): string => hostname.toLowerCase().replace(/^\[|\]$|\.$/g, "");

export const portOfUrl = ({ port, protocol }: URL): number =>
  Number(port) || (protocol === "https:" || protocol === "wss:" ? 443 : 80);

/** Reads `host`, `host:port` or a pasted URL, so that spelling (case, IDN, a trailing slash) does not count. */
function readEntry(entry: string): { host: string; port?: number } | undefined {
  const text = entry.trim().replace(/^[a-z]+:\/\//i, "");
  const address = `http://${ipaddr.IPv6.isValid(text) ? `[${text}]` : text}`;
  if (!URL.canParse(address)) return undefined;
  // A URL forgets a port that is its scheme's default, so the port is read from the text.
  const [, port] = /^http:\/\/[^/]*:(\d+)(?:\/|$)/.exec(address) ?? [];
  return { host: bareHost(new URL(address).hostname), port: port === undefined ? undefined : Number(port) };
}

/** `*` matches any host, and `*.example.com` any subdomain but not the bare domain. An entry with a port matches only that port. */
export function matchesHost(patterns: readonly string[], hostname: string, port: number): boolean {
  const host = bareHost(hostname);
  return patterns.some((pattern) => {
    const entry = readEntry(pattern);
    if (!entry || (entry.port !== undefined && entry.port !== port)) return false;
    return (
      entry.host === "*" || entry.host === host || (entry.host.startsWith("*.") && host.endsWith(entry.host.slice(1)))
    );
  });
}

/** As `matchesHost`, by only those entries that name a port. */
export const matchesHostAndPort = (patterns: readonly string[], hostname: string, port: number): boolean =>
  patterns.some((pattern) => readEntry(pattern)?.port === port && matchesHost([pattern], hostname, port));
