import type { Findings } from "./finding";
import type { Trace } from "./trace";

/** Whatever the events hold, each moment gets a real site, and each frame a caller that came before it. */
export function buildTrace(code: string, { sites = [], events, logs }: Findings): Trace {
  const [siteAt, frameAt] = [new Int32Array(events.length), new Int32Array(events.length)];
  const [callerOf, depthOf] = [[-1], [0]];
  const counts = new Int32Array(sites.length);
  let [length, frame] = [0, 0];
  for (let at = 0; at < events.length; at++) {
    const event = events[at] ?? 0;
    if (event >= sites.length || -event > callerOf.length) break;
    if (event >= 0) {
      counts[event] = (counts[event] ?? 0) + 1;
      siteAt[length] = event;
      frameAt[length++] = frame;
    } else if ((frame = -event) === callerOf.length) {
      const caller = Math.min(events[++at] ?? -1, length - 1);
      callerOf.push(Math.max(caller, -1));
      depthOf.push(caller < 0 ? 0 : (depthOf[frameAt[caller] ?? 0] ?? 0) + 1);
    }
  }
  return {
    ...{ code, sites, length, counts, logs },
    siteAt: siteAt.slice(0, length),
    frameAt: frameAt.slice(0, length),
    callerOf: Int32Array.from(callerOf),
    depthOf: Int32Array.from(depthOf),
  };
}
