// The host's `Intl`, held to en-US and UTC by default whatever the browser or the server is set to.
import { LRUCache } from "lru-cache";
import { lazy } from "@/lib/flow/lazy";
import {
  CASE_METHODS,
  DATE_METHODS,
  INTL_METHODS,
  type IntlKind,
  type IntlOptions,
  type IntlServices,
  LOCALE_INFO,
  unpackArgument,
} from "@/lib/script/guest/web/intl-contract";

type Instance = Record<string, (...args: unknown[]) => unknown>;
interface Constructor {
  new (locales: string[], options: IntlOptions): Instance;
  supportedLocalesOf(locales: string[]): string[];
}

const LOCALE_FIELDS = "baseName language script region calendar caseFirst collation hourCycle numberingSystem numeric";

/** Last in the list, it also stands in for a locale that the host has no data for. */
const withDefaultLocale = (locales: string[]) => [...locales, "en-US"];

function requireOneOf(names: readonly string[], name: string): void {
  if (!names.includes(name)) throw new TypeError(`Intl has no ${name}`);
}

function constructorOf(kind: IntlKind): Constructor {
  requireOneOf(Object.keys(INTL_METHODS), kind);
  const constructor = (Intl as unknown as Partial<Record<IntlKind, Constructor>>)[kind];
  if (!constructor) throw new TypeError(`This browser has no Intl.${kind}. Run the step on the server.`);
  return constructor;
}

// Making one of these costs far more than using it.
const instances = lazy(
  () =>
    new LRUCache<string, { kind: IntlKind; instance: Instance }>({
      max: 100,
      maxSize: 100_000,
      sizeCalculation: (_, setup) => setup.length,
      memoMethod(setup) {
        const [kind, locales, options] = JSON.parse(setup) as [IntlKind, string[], IntlOptions];
        return {
          kind,
          instance: new (constructorOf(kind))(withDefaultLocale(locales), { timeZone: "UTC", ...options }),
        };
      },
    }),
);

function callMethod(setup: string, method: string, args: unknown[]): unknown {
  const { kind, instance } = instances().memo(setup);
  if (method !== "resolvedOptions") requireOneOf(INTL_METHODS[kind], method);
  return instance[method]?.(...args);
}

export const intlServices: IntlServices = {
  intl: (setup, method, args) => callMethod(setup, method, args.map(unpackArgument)),
  intlSegments: (setup, text) =>
    Array.from(callMethod(setup, "segment", [text]) as Intl.Segments, ({ index, isWordLike }) =>
      isWordLike === undefined ? [index] : [index, isWordLike],
    ),
  intlDate(method, timeMs, locales, options) {
    requireOneOf(DATE_METHODS, method);
    return new Date(timeMs)[method](withDefaultLocale(locales), { timeZone: "UTC", ...options });
  },
  intlCase(method, text, locales) {
    requireOneOf(CASE_METHODS, method);
    return text[method](withDefaultLocale(locales));
  },
  intlLocale(tag, options) {
    const locale = new Intl.Locale(tag, options);
    const members = locale as unknown as Record<string, (() => unknown) | undefined>;
    const info = Object.entries(LOCALE_INFO).map(([method, field]) => [method, members[method]?.() ?? members[field]]);
    return {
      tag: `${locale}`,
      maximal: `${locale.maximize()}`,
      minimal: `${locale.minimize()}`,
      fields: Object.fromEntries(LOCALE_FIELDS.split(" ").map((name) => [name, members[name]])),
      info: Object.fromEntries(info),
    };
  },
  intlCanonical: (locales) => Intl.getCanonicalLocales(locales),
  intlSupportedLocales: (kind, locales) => constructorOf(kind).supportedLocalesOf(locales),
  intlSupportedValues: (key) => Intl.supportedValuesOf(key as "currency"),
};
