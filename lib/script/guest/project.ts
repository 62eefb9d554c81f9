import { checkFilter, lossOf } from "@/lib/flow/check-filter";
import { toolFunctionName } from "../tool-name";
import type { GuestHost } from "./host";
import { defineHidden } from "./web/define";

type Caller = Pick<GuestHost, "call">;

const valueOf = async ({ call }: Caller, method: string, args: object) => (await call(method, args)).value;

/** The server decides what each call may do. */
export const createCollections = (host: Caller) => ({
  get: (name: unknown, id: unknown) => valueOf(host, "collections.get", { name, id }),
  async list(name: unknown, filter?: unknown, page?: unknown) {
    checkFilter(filter);
    return valueOf(host, "collections.list", { name, filter, page });
  },
  create: (name: unknown, data: unknown) => valueOf(host, "collections.create", { name, data }),
  async update(name: unknown, id: unknown, changes: unknown, options?: { if?: unknown }) {
    checkFilter(options?.if);
    return valueOf(host, "collections.update", { name, id, changes, options });
  },
  delete: (name: unknown, id: unknown) => valueOf(host, "collections.delete", { name, id }),
  upsert: (name: unknown, records: unknown) => valueOf(host, "collections.upsert", { name, records }),
});

export function createStore(host: Caller) {
  async function call(verb: string, args: Record<string, unknown>) {
    // JSON would turn such a value into null, which deletes the key.
    for (const [name, value] of Object.entries(args)) {
      const loss = lossOf(value);
      if (loss) throw new TypeError(`store.${verb}: ${name} is ${loss}, which the store cannot hold.`);
    }
    return valueOf(host, `store.${verb}`, args);
  }
  return {
    get: (key: unknown) => call("get", { key }),
    set: (key: unknown, value: unknown) => call("set", { key, value }),
    delete: (key: unknown) => call("delete", { key }),
    increment: (key: unknown, by: unknown = 1) => call("increment", { key, by }),
    swap: (key: unknown, expected: unknown, value: unknown) => call("swap", { key, expected, value }),
  };
}

export const toolCaller = (host: Caller, name: string) => (input?: unknown) =>
  valueOf(host, "tool.call", { name, input });

export function defineTools(host: GuestHost): void {
  for (const name of host.tools) defineHidden(globalThis, { [toolFunctionName(name)]: toolCaller(host, name) });
}
