import { declareConnections } from "./connection-types";
import type { ScriptEnvironment } from "./environment";
import type { Overloads } from "./replies";
import { declareTool } from "./project-types";

const FETCH = "fetch(target: string | URL | Request, options?: RequestInit): Promise<Response>;";
const FETCH_DOC = "/** Sends a request, by the step's Network Access. A refused one gets the status 403. */";

/** The `runnel` module as TypeScript sees it. python-module.ts describes the same for Python. */
export function declareModule(environment: ScriptEnvironment, overloads: Overloads): string {
  const { tools = [], project = {}, features } = environment;
  const links = Object.keys(features?.links ?? {});
  return `declare module "runnel" {
  ${[...overloads.fetch, FETCH].map((signature) => `${FETCH_DOC} export function ${signature}`).join("\n")}
  /** The collections that the step lists. */ export const collections: CollectionCalls;
  /** This flow's values, kept between runs. A test run writes to a copy. */ export const store: {
    /** The key's value, or null. */ get<Value = any>(key: string | number): Promise<Value | null>;
    /** Gives the key a JSON value. */ set(key: string | number, value: unknown): Promise<void>;
    /** Removes the key. */ delete(key: string | number): Promise<void>;
    /** Adds to the key's number, atomically, and gives the sum. */ increment(key: string | number, by?: number): Promise<number>;
    /** Sets the key only if it holds what is expected, atomically, and says whether it did. */
    swap(key: string | number, expected: unknown, value: unknown): Promise<boolean>;
  };
  /** A file has its bytes in base64, or is stored under an id. */
  export interface FileValue {filename: string | null; contentType: string; size: number; id?: string; base64?: string}
  /** The files that this run was given, and those that it makes. */ export const files: {
    /** The bytes of a file, inline or stored. */ read(file: object): Promise<Uint8Array<ArrayBuffer>>;
    /** The text of a file. Without an encoding, that is its byte-order mark's, its charset or UTF-8. */
    text(file: object, encoding?: string): Promise<string>;
    /** Stores text or bytes, and gives the file. Without a type, the name's ending decides. */
    write(filename: string, data: string | ArrayBuffer | ArrayBufferView | {arrayBuffer(): Promise<ArrayBuffer>}, contentType?: string): Promise<FileValue>;
  };
  ${declareConnections(environment, overloads)}
  /** The address that answers an Approval or a Callback step, in this run and pass. */
  export function link(key: ${links.map((key) => JSON.stringify(key)).join(" | ") || "string"}): string;
  /** The tools that the step lists. */ export const tools: {${tools.map((tool) => declareTool(tool, project)).join("\n")}};
  const runnel: {fetch: typeof fetch; collections: typeof collections; connection: typeof connection; files: typeof files; store: typeof store; tools: typeof tools; link: typeof link};
  export default runnel;
}`;
}
