import { declareHelpers } from "@/lib/script/guest/helpers/declarations";
import { declareItems, ITEM_DECLARATIONS, REQUIRE_DECLARATION } from "./n8n-names";
import { dataTypes, writeNote } from "./data-types";
import type { ScriptEnvironment } from "./environment";
import { declareModule } from "./module-types";
import { declareNode } from "./node-types";
import { declareCollections, declareTool } from "./project-types";
import { replyOverloads } from "./replies";

const CONTEXT_METHODS = `{
  /** An earlier step, by its key. */ getStep(key: string): {id: string; name: string; reference: string; index: number; body: any};
  /** The value of a flow variable. */ getVariable(name: string): any;
  getVariableConfig(name: string): any;
  utils: {
    parseJSON(text: string): any; stringifyJSON(value: any): string;
    /** The time, as ISO text. */ now(): string;
    /** The time, in milliseconds since 1970. */ timestamp(): number;
    trim(text: string): string; toLowerCase(text: string): string; toUpperCase(text: string): string;
  };
}`;

const EVERYDAY = `
/** Writes a line to the step's log. */ declare function log(...values: any[]): void;
/** Waits. In the script style, it waits 5 seconds at most. */ declare function sleep(ms: number): Promise<void>;`;

const NODE = "declare var process: any, require: any;";

const finished = new WeakMap<ScriptEnvironment, string>();

/** The globals of a script as a declaration file, apart from those of the language and the web. */
export function declareEnvironment(environment: ScriptEnvironment, code: string): string {
  const known = finished.get(environment);
  if (known) return known;
  const { names, valueVariable, features = {}, tools = [], collections = [], project = {}, native } = environment;
  const { bodies, write } = replyOverloads(environment.replies ?? []);
  const { types, complete } = dataTypes([...names, ...bodies], code);
  const overloads = write(types.slice(names.length));
  const text = [
    EVERYDAY,
    native ? NODE : declareHelpers({ globals: features.helperGlobals === true }),
    declareNode(environment),
    environment.hasItems ? ITEM_DECLARATIONS + (native ? "" : REQUIRE_DECLARATION) : "",
    valueVariable ? `/** The step's output. */ declare let ${valueVariable}: any;` : "",
    declareCollections(collections, project),
    collections.length > 0 ? "/** The project's collections. */ declare const collections: CollectionCalls;" : "",
    ...(native ? [] : tools).map((tool) => declareTool(tool, project, "declare function")),
    declareModule(environment, overloads),
    ...(features.fetch ? overloads.fetch : []).map((signature) => `declare function ${signature}`),
    ...names.map(({ name, shape, description }, at) => {
      const items = environment.hasItems && declareItems({ name, shape }, types[at] as string);
      if (items) return items;
      const methods = features.context && name === "context" ? ` & ${CONTEXT_METHODS}` : "";
      return `declare let ${writeNote(shape, description)}${name}: ${types[at]}${methods};`;
    }),
  ].join("\n");
  if (complete) finished.set(environment, text);
  return text;
}
