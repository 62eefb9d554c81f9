// Runs beside an instrumented script, as a bundle that only the preview loads. It reads no clock and no random number.
import { cutAt } from "@/lib/flow/cut-text";
import type { JsonObject } from "@/lib/flow/json";
import { MAX_LOG_LINES } from "@/lib/script/job";
import { N8N_DATA } from "@/lib/script/n8n/data";
import { LINE_LENGTH, type Finding, type Probe, type Scope } from "@/lib/script/probe";
import { CLOSING, OPENING } from "../marks";
import { createCalls, type Call } from "./calls";
import { ABSENT, isObject, memberOf, placesIn, watchProxies } from "./members";
import { createOrigins } from "./origins";
import { createInspector, type Pause } from "./pause";
import { shortText } from "./view";
import { createWatcher, type Watcher } from "./watchers";

const { stringify } = JSON;

/** The callback that each wrapper stands for. */
const wrapped = new WeakMap<object, unknown>();

function hideAdditions() {
  const { toString: original } = Function.prototype;
  const withoutAddition = (part: string, at: number) => (at ? (part.split(CLOSING)[1] ?? "") : part);
  Function.prototype.toString = function toString(this: unknown) {
    return original
      .call(wrapped.get(this as object) ?? this)
      .split(OPENING)
      .map(withoutAddition)
      .join("");
  };
}

/** A script that runs for each item may have no variable of its own that says which item it is on. */
const ITEM_NAMES = ["$json", "$itemIndex"];

export type Tracer = ReturnType<typeof createTracer>;

/** `names` are what the script is given. When `isLast`, `send` ends the run. */
export function createTracer(
  probe: Probe,
  names: JsonObject,
  isForEach: boolean,
  send: (json: string, isLast: boolean) => void,
) {
  watchProxies();
  hideAdditions();
  const calls = createCalls();
  const origins = createOrigins(probe.kind === "origin" ? probe.path : [], calls);
  const { [N8N_DATA]: n8nNames, ...ownNames } = names;
  const isLooking = ["state", "look", "evaluate"].includes(probe.kind);
  // Now, since the script may go on to sort or change its input.
  const given = placesIn(isLooking ? { ...(n8nNames as JsonObject | undefined), ...ownNames } : {});
  const thrownObjects = new WeakMap<object, number>();
  let thrownValue: { value: unknown; moment: number } | undefined;
  let watcher: Watcher | undefined;
  let top: Call | undefined;
  let values: [number, string][] = [];
  let logs: number[] = [];
  const held: number[] = [];
  let isReleasing = false;

  function report(finding?: Finding, isLast = false) {
    const taken = watcher?.take?.();
    if (!finding && !taken && !isLast && values.length + logs.length === 0) return;
    const json = stringify({ ...taken, ...finding, values, logs });
    [values, logs] = [[], []];
    send(json, isLast);
  }

  function note(call: Call, describe: () => string) {
    call.isWanted = false;
    const text = calls.looking(describe);
    if (text) values.push([call.moment, text.length > LINE_LENGTH ? cutAt(text, LINE_LENGTH - 1) : text]);
  }
  const noteValue = (call: Call, value: unknown) => note(call, () => shortText(value));

  function thrownAt(value: unknown): number | undefined {
    if (isObject(value)) return thrownObjects.get(value);
    return thrownValue && Object.is(thrownValue.value, value) ? thrownValue.moment : undefined;
  }

  const hooks = {
    ...calls.hooks,
    ...origins.hooks,
    see: (call: Call, site: number, scope: number, run: Pause["run"]) => watcher?.see?.({ call, site, scope, run }),
    value<T>(call: Call, value: T): T {
      // Most statements that come to nothing are calls made for their effect.
      if (call.isWanted && value !== undefined) noteValue(call, value);
      return value;
    },
    declared(call: Call, declared: Record<string, unknown>) {
      const shown = Object.entries(declared).filter(([, value]) => typeof value !== "function");
      const isAlone = Object.keys(declared).length === 1;
      note(call, () => shown.map(([name, value]) => (isAlone ? "" : `${name} = `) + shortText(value)).join(", "));
    },
    /** What a callback throws from its body has been noted, so anything else comes from its parameters. */
    unpacking(
      callback: (...args: unknown[]) => unknown,
      index: number,
      onThrow: (item: unknown, error: unknown) => never,
    ) {
      const wrapper = (...args: unknown[]) => {
        try {
          return callback(...args);
        } catch (error) {
          if (thrownAt(error) === undefined) onThrow(args[index], error);
          throw error;
        }
      };
      wrapped.set(wrapper, callback);
      return Object.defineProperties(wrapper, { length: { value: callback.length }, name: { value: "" } });
    },
    /** The item that a loop's pattern threw on, if it did. Only an array can be asked for it. */
    unpacked: (list: unknown, pass: number, error: unknown) =>
      !Array.isArray(list) || thrownAt(error) !== undefined
        ? []
        : [memberOf(list, pass)].filter((item) => item !== ABSENT),
    threw(call: Call, value: unknown): unknown {
      calls.resume(call);
      if (!calls.current() || thrownAt(value) !== undefined) return value;
      if (isObject(value)) thrownObjects.set(value, call.moment);
      else thrownValue = { value, moment: call.moment };
      return value;
    },
  };

  return {
    /** The script's first act. One that runs for each item comes here for each. */
    begin(lines: number[], scopes: Scope[]) {
      const inspector = createInspector(scopes, calls, given, isForEach ? ITEM_NAMES : []);
      const stop = (finding?: Finding) => report(finding, true);
      calls.listen((watcher ??= createWatcher(probe, { lines, calls, origins, inspector, report, stop })));
      calls.rest();
      return { hooks, top: (top = hooks.enter()) };
    },
    /** The top level is over, so it is not the caller of what runs next. */
    rest: calls.rest,
    /** Sends what has gathered. The script is not running. */
    flush() {
      calls.rest();
      report();
    },
    /** Shows a log call's arguments as its line's value. One that `isHeld` is logged at the end, if at all. */
    printing(args: unknown[], isHeld: boolean) {
      const call = calls.current();
      const show = (value: unknown) =>
        typeof value === "string" ? value.slice(0, LINE_LENGTH + 1).replace(/\s+/g, " ") : shortText(value);
      if (call?.isWanted) note(call, () => args.map(show).join(" "));
      if (isHeld && held.length < MAX_LOG_LINES) held.push(call?.moment ?? -1);
    },
    releaseHeld: () => void (isReleasing = true),
    /** Gives what to call when the line reaches the log. */
    logging() {
      const moment = (isReleasing ? held.shift() : calls.current()?.moment) ?? -1;
      return () => void (probe.kind === "trace" && logs.push(moment));
    },
    failed(thrown: unknown) {
      const moment = thrownAt(thrown) ?? top?.moment ?? -1;
      if (probe.kind === "trace" && moment >= 0) report({ thrownAt: moment });
    },
  };
}
