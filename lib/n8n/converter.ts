import type { JsonObject } from "@/lib/flow/json";
import type { Setup } from "@/lib/flow/import-report";
import type { Parameters } from "./parameters";
import type { Node, Wire } from "./workflow";

/** A code step in the `n8n` style. */
export interface Script {
  code: string;
  /** Its first line, which its card shows. */
  summary?: string;
  each?: boolean;
  /** One for each of the node's outputs. */
  outputs?: string[];
  /** The statement for an item that fails, where the node goes on and does not give the error. */
  onFailure?: string;
  /** Its other settings. */
  config?: JsonObject;
}

/** One of the steps that a node becomes. `role` follows the node's name in its own. */
export type Part = { role?: string } & ({ script: Script } | { kind: string; config: JsonObject });

export interface Conversion {
  /** In a row. The last gives the node's items. */
  parts: Part[];
  /** They are the body of a loop over the items. */
  forEach?: boolean;
  /** With `forEach`, a script after the loop, which then gives the node's items. */
  afterLoop?: Script;
  /** A step off the last one's port `reply`, or off a trigger. */
  aside?: Part;
  /** Of Loop Over Items: the size of a batch, and which output leads into the body. */
  loop?: { batch: number; output: number };
  /** The webhook answers with what the last node gives. */
  answer?: JsonObject;
}

export interface Context {
  node: Node;
  version: number;
  /** The wires that bring it items, and those that take its own. */
  incoming: Wire[];
  outgoing: Wire[];
  timeZone: string;
  /** The name of the port that a wire leaves by, where its node has several. */
  portOf(wire: Wire): string | undefined;
  /** Whether any node's settings hold this word. */
  isMentioned(word: string): boolean;
  /** The nodes that serve it as a model, a memory or the like. Each must be read in full. */
  attached(type: string, owner?: Node): { node: Node; parameters: Parameters }[];
  /** Converts the tools that are attached to it, and gives their names. */
  tools(): string[];
  /** Names the connection that stands for a credential, and has the report ask for it. */
  connect(setup: Omit<Setup, "name">, owner?: Node): string;
  /** Something that a person must do before it runs. */
  needs(text: string): void;
  /** A difference that a person should know of. */
  remark(text: string): void;
}

export interface Converter {
  label: string;
  /** Without their package. */
  types: string[];
  versions: number[];
  /** For the manual: what it becomes, and which of its modes convert. */
  becomes: string;
  isTrigger?: boolean;
  convert(parameters: Parameters, context: Context): Conversion;
}

export const script = (given: Script): Conversion => ({ parts: [{ script: given }] });

export const PASS_ON = "return $input.all();";

/** A script that calls out may take as long as any may. */
export const LONGEST = { timeoutMs: 600_000 };

/** From one version to another, in tenths. */
export const versions = (first: number, last: number): number[] =>
  Array.from({ length: Math.round((last - first) * 10) + 1 }, (_, at) => Math.round(first * 10 + at) / 10);
