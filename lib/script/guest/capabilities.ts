import { NETWORK_GLOBALS } from "@/lib/script/library-catalog";
import { createHelpers } from "./helpers";
import type { GuestHost } from "./host";
import { installIntl } from "./intl";
import { actLikeV8 } from "./like-v8";
import { createCollections, defineTools } from "./project";
import type { Engine } from "./protocol";
import { installWeb } from "./web";
import { defineHidden, defineLazyGlobal } from "./web/define";

/** Defines the globals that every script has, ahead of any run. What it returns defines those that depend on the step. */
export function installGlobals(host: GuestHost, engine: Engine): () => void {
  installWeb(host);
  if (engine === "quickjs") {
    installIntl(host);
    actLikeV8(host);
  }
  const helpers = createHelpers(host);
  defineHidden(globalThis, { helpers, collections: createCollections(host) });

  return () => {
    // Only now, since many libraries look for it while they load, and would then load it too.
    if (!host.features.withoutBuffer)
      defineLazyGlobal("Buffer", () => (host.require("buffer") as { Buffer: unknown }).Buffer);
    defineTools(host);
    if (host.features.helperGlobals) defineHidden(globalThis, helpers);
    if (host.features.fetch) {
      const load = () => (host.require("network") as { network: Record<string, unknown> }).network;
      for (const name of NETWORK_GLOBALS) defineLazyGlobal(name, () => load()[name]);
    }
  };
}
