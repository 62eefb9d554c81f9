// The `Intl` object. Its instances hold only their settings; each method call is answered by the sandbox.
import type { GuestHost } from "../host";
import { ask } from "../web/ask";
import { defineHidden } from "../web/define";
import {
  INTL_METHODS,
  type IntlKind,
  type IntlOptions,
  LOCALE_INFO,
  type LocaleFacts,
  packArgument,
} from "../web/intl-contract";
import { compare, describeSetup, toTags } from "./setup";

/** The methods that work when taken off their object, as in `names.sort(collator.compare)`. */
const BOUND: Partial<Record<IntlKind, string>> = {
  Collator: "compare",
  DateTimeFormat: "format",
  NumberFormat: "format",
};

const setTag = (target: object, value: string) =>
  Object.defineProperty(target, Symbol.toStringTag, { value, configurable: true });

function createSegments(host: GuestHost, setup: string, input: string) {
  const starts = ask(host, "intlSegments", setup, input);
  const segments = starts.map(([index, isWordLike], at) => ({
    segment: input.slice(index, starts[at + 1]?.[0]),
    index,
    input,
    ...(isWordLike !== undefined && { isWordLike }),
  }));
  return {
    [Symbol.iterator]: () => segments.values(),
    containing: (at = 0) => segments.find(({ index, segment }) => at >= index && at < index + segment.length),
  };
}

function createConstructor(host: GuestHost, kind: IntlKind) {
  const setups = new WeakMap<object, string>();

  function call(instance: object, method: string, args: unknown[]): unknown {
    const setup = setups.get(instance);
    if (!setup) throw new TypeError(`${method} was called on something that is not an Intl.${kind}`);
    if (method === "compare") return compare(host, setup, `${args[0]}`, `${args[1]}`);
    if (method === "segment") return createSegments(host, setup, `${args[0]}`);
    // `map` hands its callback the whole array too, which must not cross for every item.
    const count = kind !== "RelativeTimeFormat" && (method === "format" || method === "formatToParts") ? 1 : 2;
    if (kind === "DateTimeFormat" && count === 1 && args[0] === undefined) args[0] = Date.now();
    return ask(host, "intl", setup, method, args.slice(0, count).map(packArgument)) ?? undefined;
  }

  // Not a class, since the three oldest constructors may be called without `new`.
  function Constructor(this: object, locales?: unknown, options?: unknown): object {
    const instance: object = new.target ? this : Object.create(Constructor.prototype);
    setups.set(instance, describeSetup(kind, locales, options));
    // Bad settings throw here, as they do natively.
    call(instance, "resolvedOptions", []);
    return instance;
  }

  for (const method of [...INTL_METHODS[kind], "resolvedOptions"]) {
    if (method === BOUND[kind]) {
      Object.defineProperty(Constructor.prototype, method, {
        configurable: true,
        get(this: object) {
          return (...args: unknown[]) => call(this, method, args);
        },
      });
    } else {
      defineHidden(Constructor.prototype, {
        [method](this: object, ...args: unknown[]) {
          return call(this, method, args);
        },
      });
    }
  }
  defineHidden(Constructor, {
    name: kind,
    supportedLocalesOf: (locales: unknown) => ask(host, "intlSupportedLocales", kind, toTags(locales)),
  });
  setTag(Constructor.prototype, `Intl.${kind}`);
  return Constructor;
}

function createLocale(host: GuestHost) {
  class Locale {
    readonly #facts: LocaleFacts;

    constructor(tag: unknown, options: IntlOptions = {}) {
      this.#facts = ask(host, "intlLocale", `${tag}`, options);
      defineHidden(this, this.#facts.fields);
    }
    static {
      // Libraries look on the prototype to learn whether a locale's week is known.
      for (const method of Object.keys(LOCALE_INFO))
        defineHidden(this.prototype, {
          [method](this: Locale) {
            return this.#facts.info[method];
          },
        });
    }
    maximize() {
      return new Locale(this.#facts.maximal);
    }
    minimize() {
      return new Locale(this.#facts.minimal);
    }
    toString() {
      return this.#facts.tag;
    }
  }
  setTag(Locale.prototype, "Intl.Locale");
  return Locale;
}

export function createIntl(host: GuestHost): object {
  const intl = setTag({}, "Intl");
  for (const kind of Object.keys(INTL_METHODS) as IntlKind[])
    defineHidden(intl, { [kind]: createConstructor(host, kind) });
  defineHidden(intl, {
    Locale: createLocale(host),
    getCanonicalLocales: (locales: unknown) => ask(host, "intlCanonical", toTags(locales)),
    supportedValuesOf: (key: unknown) => ask(host, "intlSupportedValues", `${key}`),
  });
  return intl;
}
