import host from "guest:host";
import { createModule } from "@/lib/script/guest/module";
import type { createNetwork } from "@/lib/script/guest/network";

const network = () => (host.require("network") as { network: ReturnType<typeof createNetwork> }).network;

const main = createModule(
  host,
  (...args: Parameters<ReturnType<typeof network>["fetch"]>) => network().fetch(...args),
  (...args) => network().fetchThrough(...args),
);

export const open = () => main;
