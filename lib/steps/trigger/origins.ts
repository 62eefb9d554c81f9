/** An entry of `allowedOrigins` as a browser would write it, or `undefined` when it is not a site's address. */
export function originOf(entry: string): string | undefined {
  const text = entry.trim();
  if (text === "*") return text;
  const [, scheme = "https://", wildcard = "", rest] = /^([a-z][a-z\d+.-]*:\/\/)?(\*\.)?([^\s*]+)$/i.exec(text) ?? [];
  if (!rest || rest.endsWith("://") || !URL.canParse(scheme + rest)) return undefined;
  const { protocol, host } = new URL(scheme + rest);
  return host ? `${protocol}//${wildcard}${host}` : undefined;
}

export const originFault = (entry: string): string | undefined =>
  originOf(entry) ? undefined : `"${entry}" is not a site's address, such as https://shop.example.`;

export function allowsOrigin(allowed: readonly string[], origin: string): boolean {
  return allowed.some((entry) => {
    const [start, end] = originOf(entry)?.split("*") ?? [];
    if (start === undefined) return false;
    return end === undefined ? origin === start : origin.startsWith(start) && origin.endsWith(end);
  });
}
