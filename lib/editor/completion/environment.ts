import type { Features } from "@/lib/script/job";
import type { ScopeName } from "../shapes/shape";
import type { ApiTypes } from "./operation-types";
import type { ProjectTypes } from "./project-types";
import type { Reply } from "./replies";

/** All that a script can refer to without declaring it. */
export interface ScriptEnvironment {
  names: readonly ScopeName[];
  /** The name that the script assigns its value to. */
  valueVariable?: string;
  features?: Features;
  /** It has the names of the `n8n` style. */
  hasItems?: boolean;
  /** Names of the tools, collections and connections that the script may use. */
  tools?: readonly string[];
  collections?: readonly string[];
  connections?: readonly string[];
  project?: ProjectTypes;
  /** By connection. */
  apis?: Readonly<Record<string, ApiTypes>>;
  /** What its requests and queries were answered with in its last run. */
  replies?: readonly Reply[];
  /** The script runs in real Node.js or CPython, in place of the bundled libraries and helpers. */
  native?: boolean;
}
