import type { ConnectionType, WebType } from "@/lib/flow/connection-types";
import type { SmtpConnection, SqlConnection } from "@/lib/sdk";

export type ServerType = Exclude<ConnectionType, WebType>;
export type ServerConnection = SqlConnection | SmtpConnection;

/** Flat, so that what was typed for one type is still there after a look at another. */
export function serverValuesOf(connection?: ServerConnection) {
  const [sql, smtp] = connection?.type === "smtp" ? [undefined, connection] : [connection];
  return {
    host: connection?.host ?? "",
    port: String(connection?.port ?? ""),
    user: connection?.user ?? "",
    password: "",
    dropsPassword: false,
    ca: connection?.ca ?? "",
    database: sql?.database ?? "",
    sqlTls: sql?.tls ?? "verify",
    readOnly: sql?.readOnly ?? false,
    from: smtp?.from ?? "",
    smtpTls: smtp?.tls ?? "starttls",
  };
}
export type ServerValues = ReturnType<typeof serverValuesOf>;

/** As it stands in an .env file, in a JDBC setting or after `psql`. A password often holds marks that were never escaped. */
const ADDRESS =
  /\b(?<scheme>postgres(?:ql)?|mysql|mariadb|smtps?)(?:\+\w+)?:\/\/(?:(?<user>[^:/?\s]*)(?::(?<password>\S*))?@(?![^/?]*&))?(?<host>\[[\da-f:.]+\]|[^:/?@\s"']+)(?::(?<port>\d+))?(?:\/(?<database>[^?\s"']*))?(?:\?(?<query>[^\s"']*))?/i;

function unescaped(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** A mode that would fall back to no encryption is left to the person. */
function tlsOf(mode: string): Partial<ServerValues> {
  if (/^(disabled?|false)$/i.test(mode)) return { sqlTls: "off" };
  if (/^(required?|no-verify)$/i.test(mode)) return { sqlTls: "require" };
  return /^(verify|true)/i.test(mode) ? { sqlTls: "verify" } : {};
}

/** The fields that an address such as `postgres://user:password@host/database` gives. */
export function readAddress(text: string): { type: ServerType; values: Partial<ServerValues> } | undefined {
  const parts = text.length < 4000 ? ADDRESS.exec(text)?.groups : undefined;
  if (!parts) return undefined;
  const { scheme = "", host = "", port = "", database = "" } = parts;
  const query = new URLSearchParams(parts.query);
  const read = (name: "user" | "password") =>
    parts[name] === undefined ? (query.get(name) ?? "") : unescaped(parts[name]);
  const values = { host: host.replace(/^\[|\]$/g, ""), port, user: read("user"), password: read("password") };
  if (/^smtp/i.test(scheme))
    return { type: "smtp", values: { ...values, smtpTls: /s$/i.test(scheme) || port === "465" ? "tls" : "starttls" } };
  const mode = [...query].find(([name]) => /^ssl([-_]?mode)?$/i.test(name))?.[1] ?? "";
  return {
    type: /^p/i.test(scheme) ? "postgres" : "mysql",
    values: { ...values, database: unescaped(database), ...tlsOf(mode) },
  };
}
