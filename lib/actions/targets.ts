import type { NetworkAccess } from "@/lib/script/job";

export type TargetKind =
  "host" | "secret" | "collection" | "connection" | "tool" | "script" | "variable" | "model" | "flow";

/** Something outside a flow. A step's targets are both what the Publish review lists and all that it is granted. */
export type Target = readonly [kind: TargetKind, name: string];

/** The name that stands for all of a kind. */
export const ANY = "*";

/** Leaves out the names that are not set. */
export const targets = (kind: TargetKind, ...names: (string | null | undefined)[]): Target[] =>
  names.flatMap((name): Target[] => (name ? [[kind, name]] : []));

export const namesOf = (all: readonly Target[], wanted: TargetKind): string[] =>
  all.flatMap(([kind, name]) => (kind === wanted ? name : []));

export function hostsOf(reach: readonly Target[]): NetworkAccess {
  const hosts = namesOf(reach, "host");
  return hosts.includes(ANY) ? "on" : { allowedHostnames: hosts };
}
