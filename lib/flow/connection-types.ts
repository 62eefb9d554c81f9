export const CONNECTION_TYPES = {
  http: { label: "HTTP API", noun: "an HTTP API" },
  mcp: { label: "MCP server", noun: "an MCP server" },
  postgres: { label: "PostgreSQL", noun: "a PostgreSQL database" },
  mysql: { label: "MySQL", noun: "a MySQL database" },
  smtp: { label: "Mail server", noun: "a mail server" },
} as const;
export type ConnectionType = keyof typeof CONNECTION_TYPES;

/** Those that have a base URL and an `auth`. */
export const WEB_TYPES = ["http", "mcp"] as const;
export type WebType = (typeof WEB_TYPES)[number];
export const isWebType = (type: ConnectionType): type is WebType => type === "http" || type === "mcp";

export const SQL_TYPES = ["postgres", "mysql"] as const;

export const wrongTypeMessage = (name: string, type: ConnectionType, wanted: readonly ConnectionType[]): string =>
  `The connection "${name}" is to ${CONNECTION_TYPES[type].noun}. This needs one to ${wanted.map((one) => CONNECTION_TYPES[one].noun).join(" or ")}.`;

export function usualPort(type: Exclude<ConnectionType, WebType>, tls?: string): number {
  if (type === "smtp") return tls === "tls" ? 465 : tls === "off" ? 25 : 587;
  return type === "postgres" ? 5432 : 3306;
}

export const hostAndPort = (host: string, port: number): string => `${host.includes(":") ? `[${host}]` : host}:${port}`;

type Located = { type: ConnectionType } & ({ baseUrl: string } | { host: string; port: number; database?: string });

/** Where a connection leads, in one line. */
export const addressOf = (connection: Located): string =>
  "baseUrl" in connection
    ? connection.baseUrl
    : `${connection.type}://${hostAndPort(connection.host, connection.port)}${connection.database ? `/${connection.database}` : ""}`;

export type Described = Located & { id: string; name: string; auth?: { type: string } };

/** As a script in the `main` style reads it in `context`. */
export const contextEntryOf = (connection: Described) => ({
  id: connection.id,
  name: connection.name,
  baseUrl: addressOf(connection),
  authType: connection.auth?.type ?? "password",
});

/** The page to which an OAuth provider sends a person back. */
export const OAUTH_CALLBACK_PATH = "/oauth/callback";
