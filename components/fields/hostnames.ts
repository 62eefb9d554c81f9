/** The `host` or `host:port` of an entry, which may be a pasted URL. */
export const hostnameOf = (entry: string): string =>
  entry
    .replace(/^[a-z]+:\/\//i, "")
    .replace(/[/?#].*/, "")
    .toLowerCase();

export function hostnameFault(entry: string): string | undefined {
  const host = hostnameOf(entry).replace(/^\*(\.(?=.)|(?=:|$))/, "any");
  if (host.includes("*")) return `In ${entry}, * can stand only for the whole name or its start, as in *.example.com.`;
  const isHost =
    /^[\p{L}\p{M}\p{N}._:[\]-]+$/u.test(host) && [host, `[${host}]`].some((one) => URL.canParse(`http://${one}`));
  return isHost ? undefined : `${entry} is not a hostname. Write one such as api.example.com.`;
}
