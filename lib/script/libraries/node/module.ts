import host from "guest:host";
import type { Buffer as NodeBuffer } from "buffer";
import type { LibraryBundle } from "@/lib/script/library-catalog";
import { withDefault } from "../exports";

/** The class behind the global, which a script's variable may have replaced. */
export const { Buffer } = host.require("buffer") as { Buffer: typeof NodeBuffer };

export const lacks = (module: string, what: string) =>
  new TypeError(`This runtime's ${module} has no ${what}. The Container runtime has all of it.`);

/** What the language and bundlers look for on any module. */
const PROBED = new Set(["then", "toJSON", "default", "__esModule"]);

/** Serves a part of one of Node.js's modules. Reading a member that is not there says where to find it. */
export function serveModule(name: string, members: object): LibraryBundle["open"] {
  const whole = new Proxy(members, {
    get(target, key) {
      if (typeof key === "symbol" || key in target || PROBED.has(key)) return Reflect.get(target, key);
      throw lacks(name, key);
    },
  });
  const main = withDefault(members, whole);
  return () => main;
}
