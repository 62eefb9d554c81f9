import type { Socket } from "node:net";
import { Refusal } from "@/lib/actions/network-access";
import { hostAndPort } from "@/lib/flow/connection-types";
import { messageOf, StepError, stepError } from "@/lib/flow/step-error";

/** A connection to a database or a mail server, with its password in the clear. */
export type Endpoint<Settings> = Settings & {
  name: string;
  password: string;
  /** A socket to an address that the rules allow. A driver is handed it, and so never looks the name up again. */
  dial(): Promise<Socket>;
};

export const codeOf = (thrown: unknown): string => String((thrown as { code?: unknown } | null)?.code ?? "");

const CAUSES: [pattern: RegExp, words: string][] = [
  [/\b(ENOTFOUND|EAI_AGAIN)\b/, "its name could not be resolved. Check the host"],
  [/\bECONNREFUSED\b/, "nothing listens on that port. Check the port, and that the server is running"],
  [
    /\b(ETIMEDOUT|EHOSTUNREACH|ENETUNREACH)\b/,
    "it did not answer. Check the host, the port and the TLS setting, and that its firewall lets this server in",
  ],
  [
    /ALTNAME|does not match certificate/,
    "its certificate is for another name. Use the host that the certificate names",
  ],
  [/certificate has expired|certificate is not yet valid/, "its certificate is out of date. Have it renewed"],
  [
    /self.signed certificate|unable to (verify|get)|certificate signature/i,
    "its certificate is not signed by an authority that this server trusts. Paste that authority's certificate into the connection's CA certificate",
  ],
  [
    /does not support (SSL|secure)|upgrading connection with STARTTLS/i,
    "it does not offer TLS. Turn TLS on there, or set the connection's TLS to off",
  ],
  [
    /wrong version number|packet length too long/i,
    "it does not open with TLS on that port. Choose STARTTLS, or check the port",
  ],
  [
    /no encryption|SSL off|insecure transport|SSL.* required|must issue a STARTTLS/i,
    "it takes only encrypted connections, or none from this address. Turn the connection's TLS on",
  ],
  [
    /^(28P01|ER_ACCESS_DENIED_ERROR|ER_ACCESS_DENIED_NO_PASSWORD_ERROR|EAUTH) |password must be a|authentication failed|role ".*" does not exist/,
    "it refused the user or the password. Enter them again in the connection",
  ],
  [
    /^(3D000|ER_BAD_DB_ERROR|ER_DBACCESS_DENIED_ERROR) |no such database/,
    "it has no such database for this user. Check the database's name",
  ],
  [
    /ECONNRESET|PROTOCOL_CONNECTION_LOST|terminated unexpectedly|closed unexpectedly/,
    "it closed the connection. Check the port and the TLS setting",
  ],
];

/** For a failure to connect or to sign in. It gives the cause and the cure. */
export function connectFailure(thrown: unknown, { name, host, port }: { name: string; host: string; port: number }) {
  if (thrown instanceof StepError) return thrown;
  if (thrown instanceof Refusal) return stepError("network", thrown.message);
  const cause: unknown = thrown instanceof AggregateError ? thrown.errors[0] : thrown;
  const [code, said] = [codeOf(cause), messageOf(cause).trim().replace(/\.$/, "").slice(0, 300)];
  const words = CAUSES.find(([pattern]) => pattern.test(`${code} ${said}`))?.[1];
  // Only the server's own words add anything: providers say there that an app password is needed.
  const quoted = words && /^(EAUTH|28|ER_)/.test(code) ? ` It said: ${said}.` : "";
  return stepError(
    "network",
    `The connection "${name}" to ${hostAndPort(host, port)} failed: ${words ?? said}.${quoted}`,
  );
}
