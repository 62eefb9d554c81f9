import { checkFilter } from "@/lib/flow/check-filter";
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
  update: (name: unknown, id: unknown, changes: unknown) => valueOf(host, "collections.update", { name, id, changes }),
  delete: (name: unknown, id: unknown) => valueOf(host, "collections.delete", { name, id }),
  upsert: (name: unknown, records: unknown) => valueOf(host, "collections.upsert", { name, records }),
});

export const toolCaller = (host: Caller, name: string) => (input?: unknown) =>
  valueOf(host, "tool.call", { name, input });

export function defineTools(host: GuestHost): void {
  for (const name of host.tools) defineHidden(globalThis, { [toolFunctionName(name)]: toolCaller(host, name) });
}
