import type { GuestHost } from "../host";
import { HELPERS } from "./declarations";

type Helper = (...args: unknown[]) => unknown;
type Helpers = Record<(typeof HELPERS)[number]["name"], Helper>;

/** Each helper loads its bundle when it is first called. */
export function createHelpers(host: GuestHost): Helpers {
  const helpers = {} as Helpers;
  for (const { name, part } of HELPERS) helpers[name] = (...args) => (host.require(part) as Helpers)[name](...args);
  return helpers;
}
