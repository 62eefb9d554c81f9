// What `connection(name)` gives, as TypeScript sees it. python-connections.ts describes the same for Python.
import { CONNECTION_TYPES, type ConnectionType } from "@/lib/flow/connection-types";
import type { ScriptEnvironment } from "./environment";

const HTTP = `
  /** Sends a request with the connection's credential. The address may be relative to its base URL. */
  fetch(target?: string | URL | Request, options?: RequestInit): Promise<Response>;`;

const MEMBERS: Record<ConnectionType, string> = { http: HTTP, postgres: "", mysql: "", smtp: "" };
const OF_ANY_TYPE = [...new Set(Object.values(MEMBERS))].join("");

/** For inside the module's declaration. */
export function declareConnections({ connections: granted = [], project = {} }: ScriptEnvironment): string {
  const known = project.connections ?? [];
  const entries = [...new Set(granted)].map((name) => {
    const type = known.find((one) => one.name === name)?.type;
    const doc = type ? `/** ${CONNECTION_TYPES[type].label} */` : "";
    return `${doc} ${JSON.stringify(name)}: {name: string; ${type ? MEMBERS[type] : OF_ANY_TYPE}};`;
  });
  return `interface Connections {${entries.join("\n")}}
  /** A connection that the step lists. The script uses its credential, and never sees it. */
  export function connection<Name extends keyof Connections | (string & {})>(
    name: Name,
  ): Name extends keyof Connections ? Connections[Name] : {name: string; ${OF_ANY_TYPE}};`;
}
