// What `connection(name)` gives, as TypeScript sees it. python-connections.ts describes the same for Python.
import { CONNECTION_TYPES, type ConnectionType } from "@/lib/flow/connection-types";
import type { ScriptEnvironment } from "./environment";
import { declareCall } from "./operation-types";
import type { Overloads } from "./replies";

const documented = (doc: string, signatures: string[]) => signatures.map((one) => `/** ${doc} */ ${one}`).join("\n");

const http = (overloads: string[]) =>
  documented("Sends a request with the connection's credential. The address may be relative to its base URL.", [
    ...overloads,
    "fetch(target?: string | URL | Request, options?: RequestInit): Promise<Response>;",
  ]);

const sql = (overloads: string[]) => `${documented(
  "Runs SQL, and gives its rows. $1, $2 and so on stand for the values in params, which never become SQL.",
  [...overloads, "query<Row = Record<string, any>>(sql: string, params?: readonly unknown[]): Promise<Row[]>;"],
)}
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

const ANY_CALL = declareCall("AnyOperation");

/** For inside the module's declaration. */
export function declareConnections(
  { connections: granted = [], project = {}, apis = {} }: ScriptEnvironment,
  { fetch, query }: Overloads,
): string {
  const members: Record<ConnectionType, string> = {
    http: http(fetch),
    mcp: "",
    postgres: sql(query),
    mysql: sql(query),
    smtp: MAIL,
  };
  const ofAnyType = [...new Set(Object.values(members))].join("");
  const known = project.connections ?? [];
  const names = [...new Set(granted)];
  const calls = names.map((name, at) => declareCall(`Operation${at}`, apis[name]));
  const entries = names.map((name, at) => {
    const type = known.find((one) => one.name === name)?.type;
    const doc = type ? `/** ${CONNECTION_TYPES[type].label} */` : "";
    const call = !type || type === "http" || type === "mcp" ? calls[at]?.member : "";
    return `${doc} ${JSON.stringify(name)}: {name: string; ${type ? members[type] : ofAnyType}${call}};`;
  });
  return `${[ANY_CALL, ...calls].map(({ types }) => types).join("\n")}
  interface Connections {${entries.join("\n")}}
  /** A connection that the step lists. The script uses its credential, and never sees it. */
  export function connection<Name extends keyof Connections | (string & {})>(
    name: Name,
  ): Name extends keyof Connections ? Connections[Name] : {name: string; ${ofAnyType}${ANY_CALL.member}};`;
}
