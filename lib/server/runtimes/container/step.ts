import { existsSync } from "node:fs";
import type { ScriptJob } from "@/lib/script/job";
import type { Egress } from "../../outside/egress";
import type { Settings } from "../../base/settings";
import type { Jail, JailEnd, JailSpec } from "./jail/jail";
import type { Spares } from "./jail/spares";
import type { System } from "./jail/system";
import type { MachineCall, Mount } from "../machine";
import { createProxy, PROXY_ENV } from "./proxy";
import type { Defer } from "./shelf";
import { PROXY_PORT } from "./wire";

/** The variables by which the operator has Node.js and Python trust a private certificate authority. */
const TRUST_VARIABLES = ["NODE_EXTRA_CA_CERTS", "SSL_CERT_FILE"];

/** One container step, with what its jails have in common. */
export class ContainerStep {
  /** How long its jails have lived. */
  usedMs = 0;
  readonly #releases: (() => unknown)[] = [];

  constructor(
    readonly job: ScriptJob,
    readonly call: MachineCall,
    readonly system: System,
    readonly settings: Settings,
    readonly spares: Spares,
    private readonly egress: Egress,
  ) {}

  readonly defer: Defer = (release) => void this.#releases.push(release);

  /** Adds the proxy to a jail that runs a guest program. */
  withNetwork(spec: JailSpec): JailSpec {
    const { network } = this.job.grants;
    const env = { ...PROXY_ENV, ...spec.env };
    const mounts: Mount[] = [...(spec.mounts ?? [])];
    // Node.js reads its file at every start, which is slow, so only a step that can use the network has it.
    for (const name of network === "off" ? [] : TRUST_VARIABLES) {
      const from = this.settings.containers.variable(name);
      if (from && existsSync(from)) mounts.push({ from, to: (env[name] = `/etc/trust/${name}.pem`) });
    }
    return { ...spec, env, mounts, ports: { ...spec.ports, [PROXY_PORT]: createProxy(this.egress, network) } };
  }

  /** `limit` sets the jail's first deadline and allowances. Rejects when the run is cancelled. */
  async runJail(spec: JailSpec, limit: (jail: Jail) => void): Promise<JailEnd> {
    const jail = this.spares.take(this.system, spec);
    limit(jail);
    const end = await jail.wait(this.call.signal);
    this.usedMs += end.ms;
    this.call.signal.throwIfAborted();
    return end;
  }

  async finish(): Promise<void> {
    if (this.usedMs > 0) this.call.record({ kind: "container", ms: this.usedMs });
    await Promise.all(this.#releases.map(async (release) => release()));
  }
}
