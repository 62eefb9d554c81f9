import pg from "pg";

/**
 * The connection that the server makes of an address, as variables for PostgreSQL's own programs. They refuse parts of
 * an address that the server's driver takes or ignores, and anyone on the machine can read a command line.
 */
export function libpqEnvironment(url: string): Record<string, string> {
  const client = new pg.Client(url);
  const { host, port, user, password, database } = client;
  const ssl = client.ssl as boolean | { rejectUnauthorized?: boolean };
  const asked = new URLSearchParams(url.split("?")[1]);
  const isUnverified = typeof ssl === "object" && ssl.rejectUnauthorized === false;
  const variables = {
    PGHOST: host,
    PGPORT: String(port),
    PGUSER: user,
    PGPASSWORD: password,
    PGDATABASE: database,
    PGOPTIONS: asked.get("options"),
    // To libpq, "require" is encryption with no check of the certificate, unless it is given a root to check against.
    PGSSLMODE: isUnverified ? "require" : (asked.get("sslmode") ?? (ssl ? (process.env.PGSSLMODE ?? "require") : null)),
    PGSSLROOTCERT: isUnverified ? null : asked.get("sslrootcert"),
    PGSSLCERT: asked.get("sslcert"),
    PGSSLKEY: asked.get("sslkey"),
  };
  return Object.fromEntries(Object.entries(variables).flatMap(([name, value]) => (value ? [[name, value]] : [])));
}
