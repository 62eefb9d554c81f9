// The `runnel` module, on every JavaScript runtime. Its types are in lib/editor/completion/module-types.ts, and its
// Python twin is lib/script/python/runnel.
import { toolFunctionName } from "../tool-name";
import { connectionOf, type FetchThrough } from "./connection";
import { createFiles } from "./files";
import type { GuestHost } from "./host";
import { createCollections, createStore, toolCaller } from "./project";

type ModuleHost = Pick<GuestHost, "call" | "tools" | "features">;

/** What the language itself looks for on an object, and so must not be taken for a tool. */
const PROBED = new Set(["then", "toJSON"]);

/** Any name gives a function, so that the server can say why a tool that is not granted may not be called. */
function createTools(host: ModuleHost): object {
  const find = (key: string) =>
    host.tools.find((name) => name === key) ?? host.tools.find((name) => toolFunctionName(name) === key);
  return new Proxy(
    {},
    {
      get(target, key) {
        if (typeof key === "symbol") return undefined;
        const isBuiltIn = find(key) === undefined && (key in target || PROBED.has(key));
        return isBuiltIn ? Reflect.get(target, key) : toolCaller(host, find(key) ?? key);
      },
      has: (_, key) => typeof key === "string" && find(key) !== undefined,
      ownKeys: () => [...new Set(host.tools)],
      getOwnPropertyDescriptor: (_, key) =>
        typeof key === "string" && find(key) !== undefined ? { enumerable: true, configurable: true } : undefined,
    },
  );
}

function linkOf({ features: { links = {} } }: ModuleHost, key: string): string {
  if (Object.hasOwn(links, key)) return links[key] as string;
  throw new Error(
    `There is no link "${key}" here. Only an Approval or a Callback has one, and one in a loop only within it.`,
  );
}

/** `fetch` is the runtime's, as its requests and responses are of that runtime's own classes. */
export function createModule(
  host: ModuleHost,
  fetch: (...args: never[]) => Promise<unknown>,
  fetchThrough: FetchThrough,
) {
  const members = {
    fetch,
    collections: createCollections(host),
    connection: (name: unknown) => connectionOf(host, fetchThrough, name),
    files: createFiles(host),
    store: createStore(host),
    tools: createTools(host),
    link: (key: string) => linkOf(host, key),
  };
  return { ...members, default: members };
}
