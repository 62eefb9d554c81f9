// All that several processes need to share work. It is loaded only with PostgreSQL.
import type { DispatcherParts } from "../dispatcher";
import type { Webhooks } from "../../entry/webhooks/webhooks";
import type { Bus } from "../../db/bus";
import { shareCaptures } from "../../entry/webhooks/share-captures";
import { createQueueDispatcher } from "./dispatcher";
import { createForwarder, serveSandboxes } from "./sandboxes";

export const joinCluster = (bus: Bus) => ({
  forward: createForwarder(bus),
  async dispatcher(parts: DispatcherParts, webhooks: Webhooks) {
    const { isServer, isWorker, dataDir } = parts.settings;
    if (isServer) await shareCaptures(bus, webhooks);
    if (isWorker) await serveSandboxes(bus, parts.executor, dataDir);
    return createQueueDispatcher(bus, parts);
  },
});
