import { stepError } from "@/lib/flow/step-error";
import { portOfUrl } from "./host-patterns";
import { assertAccess } from "./network-access";
import { ANY, hostsOf, type Target, type TargetKind } from "./targets";

/** The host that a URL leads to. One that cannot be read leads nowhere, and fails when it is performed. */
export function hostTargets(address: string): Target[] {
  if (!URL.canParse(address)) return [];
  const url = new URL(address);
  return url.hostname ? [["host", `${url.hostname}:${portOfUrl(url)}`]] : [];
}

const REFUSALS: Partial<Record<TargetKind, (name: string) => string>> = {
  collection: (name) => `This step may not use the collection "${name}". Add it to the step's Collections.`,
  connection: (name) =>
    name
      ? `This step may not use the connection "${name}". Add it to the step's Connections.`
      : "Choose a connection for this step.",
  tool: (name) => `This step may not call the tool "${name}". Add it to the step's Tools.`,
};

/** Throws, naming the first target that is not within `reach`: a `Refusal` for a host. */
export function assertGranted(reach: readonly Target[], touched: readonly Target[]): void {
  for (const [kind, name] of touched) {
    if (kind === "host") {
      const [, host = name, port = 0] = /^(.*):(\d+)$/.exec(name) ?? [];
      assertAccess(hostsOf(reach), host, Number(port));
      continue;
    }
    // Only where the review says "every" does the star mean that. Elsewhere it is a name like any other.
    const all = kind === "collection" || kind === "model" ? ANY : name;
    if (reach.some((target) => target[0] === kind && (target[1] === name || target[1] === all))) continue;
    const shown = name.slice(0, 200);
    throw stepError("config", REFUSALS[kind]?.(shown) ?? `This step may not use the ${kind} "${shown}".`);
  }
}
