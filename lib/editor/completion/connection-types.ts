// What `connection(name)` gives, as TypeScript sees it. python-connections.ts describes the same for Python.
import { CONNECTION_TYPES, type ConnectionType } from "@/lib/flow/connection-types";
import type { ScriptEnvironment } from "./environment";
import { declareCall } from "./operation-types";

const HTTP = `
  /** Sends a request with the connection's credential. The address may be relative to its base URL. */
  fetch(target?: string | URL | Request, options?: RequestInit): Promise<Response>;`;

const SQL = `
  /** Runs SQL, and gives its rows. $1, $2 and so on stand for the values in params, which never become SQL. */
  query<Row = Record<string, any>>(sql: string, params?: readonly unknown[]): Promise<Row[]>;
  /** Runs all of the statements or none, and gives the rows of each. */
  transaction(statements: readonly (string | readonly [sql: string, params?: readonly unknown[]] | readonly unknown[])[]): Promise<Record<string, any>[][]>;`;

const ADDRESSES = "string | readonly string[]";
const MAIL = `
  /** Sends a message from the connection's address. */
  send(message: {
    to?: ${ADDRESSES}; cc?: ${ADDRESSES}; bcc?: ${ADDRESSES}; replyTo?: ${ADDRESSES}; subject?: string; text?: string;
    /** It is sent as it is, so escape what other people wrote. */ html?: string;
    /** Files, or {filename, content} with text or bytes. */ attachments?: readonly object[];
  }): Promise<{messageId: string; accepted: string[]; rejected: string[]}>;`;

const MEMBERS: Record<ConnectionType, string> = { http: HTTP, mcp: "", postgres: SQL, mysql: SQL, smtp: MAIL };
const ANY_CALL = declareCall("AnyOperation");
const OF_ANY_TYPE = [...new Set(Object.values(MEMBERS))].join("");

/** For inside the module's declaration. */
export function declareConnections({ connections: granted = [], project = {}, apis = {} }: ScriptEnvironment): string {
  const known = project.connections ?? [];
  const names = [...new Set(granted)];
  const calls = names.map((name, at) => declareCall(`Operation${at}`, apis[name]));
  const entries = names.map((name, at) => {
    const type = known.find((one) => one.name === name)?.type;
    const doc = type ? `/** ${CONNECTION_TYPES[type].label} */` : "";
    const call = !type || type === "http" || type === "mcp" ? calls[at]?.member : "";
    return `${doc} ${JSON.stringify(name)}: {name: string; ${type ? MEMBERS[type] : OF_ANY_TYPE}${call}};`;
  });
  return `${[ANY_CALL, ...calls].map(({ types }) => types).join("\n")}
  interface Connections {${entries.join("\n")}}
  /** A connection that the step lists. The script uses its credential, and never sees it. */
  export function connection<Name extends keyof Connections | (string & {})>(
    name: Name,
  ): Name extends keyof Connections ? Connections[Name] : {name: string; ${OF_ANY_TYPE}${ANY_CALL.member}};`;
}
