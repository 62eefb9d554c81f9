// All that several processes need to share work. It is loaded only with PostgreSQL.
import type { DispatcherParts } from "../dispatcher";
import type { Bus } from "../../db/bus";
import { createQueueDispatcher } from "./dispatcher";
import { createForwarder, serveSandboxes } from "./sandboxes";

export const joinCluster = (bus: Bus) => ({
  forward: createForwarder(bus),
  async dispatcher(parts: DispatcherParts) {
    const { isWorker, dataDir } = parts.settings;
    if (isWorker) await serveSandboxes(bus, parts.executor, dataDir);
    return createQueueDispatcher(bus, parts);
  },
});
