import { toolFunctionName } from "../tool-name";
import type { GuestHost } from "./host";
import { defineHidden } from "./web/define";

/** An undefined value would be dropped on the way, and the filter would then match more than was meant. */
function assertDefined(filter: unknown, path: string): void {
  if (typeof filter !== "object" || filter === null || Array.isArray(filter)) return;
  for (const [name, value] of Object.entries(filter)) {
    if (value === undefined) throw new TypeError(`${path}.${name} is undefined. To match a missing field, use null.`);
    if (path === "filter") assertDefined(value, `${path}.${name}`);
  }
}

/** The server decides what each call may do. */
export const createCollections = ({ call }: GuestHost) => ({
  get: (name: unknown, id: unknown) => call("collections.get", { name, id }),
  async list(name: unknown, filter?: unknown, page?: unknown) {
    assertDefined(filter, "filter");
    return call("collections.list", { name, filter, page });
  },
  create: (name: unknown, data: unknown) => call("collections.create", { name, data }),
  update: (name: unknown, id: unknown, changes: unknown) => call("collections.update", { name, id, changes }),
  delete: (name: unknown, id: unknown) => call("collections.delete", { name, id }),
  upsert: (name: unknown, records: unknown) => call("collections.upsert", { name, records }),
});

export function defineTools({ tools, call }: GuestHost): void {
  for (const name of tools)
    defineHidden(globalThis, { [toolFunctionName(name)]: (input?: unknown) => call("tool.call", { name, input }) });
}
