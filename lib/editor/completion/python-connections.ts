// What `connection(name)` gives, as Python's completion sees it. connection-types.ts describes the same for TypeScript.
import type { ConnectionType } from "@/lib/flow/connection-types";
import type { ScriptEnvironment } from "./environment";
import type { PythonMember } from "./python-library";

const method = (signature: string, doc: string): PythonMember => ({ kind: "method", signature, doc });

const HTTP = {
  call: method(
    "(operation, params=None, body=None, *, full_response=None, timeout=None)",
    "Calls an operation of the connection's app or OpenAPI document, and gives the reply's body. It raises on a status of 400 or more.",
  ),
  fetch: method(
    "(url='', *, method=None, params=None, headers=None, json=None, data=None, files=None, timeout=None, redirect='follow')",
    "Sends a request with the connection's credential. The URL may be relative to its base URL.",
  ),
};

const SQL = {
  query: method(
    "(sql, params=None)",
    "Runs SQL, and gives its rows as a list of dicts. $1, $2 and so on stand for the values in params, which never become SQL.",
  ),
  transaction: method("(statements)", "Runs all of the (sql, params) pairs or none, and gives the rows of each."),
};

const MAIL = {
  send: method(
    "(*, to=None, cc=None, bcc=None, reply_to=None, subject=None, text=None, html=None, attachments=None)",
    "Sends a message from the connection's address. It also takes these fields as one dict.",
  ),
};

const MEMBERS: Record<ConnectionType, Record<string, PythonMember>> = {
  mcp: {
    call: method(
      "(tool, params=None, *, timeout=None)",
      "Calls a tool of the MCP server, with params as its arguments.",
    ),
  },
  http: HTTP,
  postgres: SQL,
  mysql: SQL,
  smtp: MAIL,
};

/** A module with a class for each type. Its package does not exist, so it is never offered for import. */
export const CONNECTION_CLASSES = "runnel_connection.types";

export const connectionClasses: PythonMember = {
  doc: "",
  members: Object.fromEntries(
    Object.entries({ ...MEMBERS, any: Object.assign({}, ...Object.values(MEMBERS)) as typeof HTTP }).map(
      ([type, members]) => [type, { kind: "class", doc: "A connection that the step lists.", members }],
    ),
  ),
};

export const classOfConnection = (name: string | undefined, { project }: ScriptEnvironment): string =>
  `${CONNECTION_CLASSES}.${project?.connections?.find((one) => one.name === name)?.type ?? "any"}`;
