import { createContext } from "react";
import type { ScopeName } from "@/lib/editor/shapes/shape";
import type { Preview } from "@/lib/preview";
import type { Scope } from "@/lib/flow/scope";

/** What the fields of a step's form can refer to. The inspector provides it. */
export interface FieldScope {
  /** The names that conditions and JSONata read. */
  names: readonly ScopeName[];
  /** Those, and the other names that can open a template's path. */
  templateNames: readonly ScopeName[];
  /** What the step sees. */
  scope?: Scope;
  /** The preview does not reach the step, so parts of `scope` are not known. */
  isAssumed?: boolean;
  /** Gives the values of a template's expressions. */
  evaluate?: Preview["evaluate"];
}

export const FieldScopeContext = createContext<FieldScope>({ names: [], templateNames: [] });
