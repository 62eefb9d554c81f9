import type { Scope } from "@/lib/script/probe";
import type { Parameter } from "@/lib/script/signature";

/** The name that a prepared script has in stack traces. Runtimes evaluate it under this name. */
export const SCRIPT_FILE = "script.js";

/** The parameter by which a prepared script holds its `Frame`. */
export const FRAME = "__runnel";

export type GuestExpression = [line: number, evaluate: () => unknown, mayRunLong?: boolean, mayChangeData?: boolean];

/** What a runtime hands to a prepared script. */
export interface Frame {
  /** The exports of each static import, in the order of `Prepared.imports`. */
  imports: object[];
  /** What the script returns when it ends without a `return` that gives a value. */
  none: symbol;
  /** Set by the script, as only it can see its own declarations. The first two throw if these never ran. */
  variable?(): unknown;
  entry?(): unknown;
  defaultExport?: unknown;
  /** The entry's, where the source spells them out. */
  parameters?: Parameter[];
  /** Set by a script that declares a `main` which nothing calls. */
  hasUncalledMain?: boolean;
  /** The item that a script which runs for each is at. */
  itemIndex?: number;
  /** Stands in for `import()`. */
  load(specifier: unknown): Promise<object>;
  /** Sees what a `throw` throws, since a value that is not an `Error` has no stack to tell its line. */
  throwing<T>(value: T): T;
  /** Sees what the script returns, while its variables are still alive. */
  returning<T>(value: T): T;
  /** Opens an error's stack with its message, where the engine does not. Any other value passes untouched. */
  withMessage<T>(value: T): T;
  /** Gives the values of a step's expressions, which never run on a machine. */
  evaluateEach?(expressions: GuestExpression[]): Promise<unknown[]>;
  /** Called first by a script that was instrumented, for the hooks that it then calls. */
  trace?(lines: number[], scopes: Scope[]): unknown;
}

/** What the code of a prepared script evaluates to. */
export type ScriptFunction = (frame: Frame) => Promise<unknown>;
