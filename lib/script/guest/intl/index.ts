import type { GuestHost } from "../host";
import { ask } from "../web/ask";
import { defineHidden, defineLazyGlobal } from "../web/define";
import { CASE_METHODS, DATE_METHODS, type IntlOptions, packArgument } from "../web/intl-contract";
import { createIntl } from "./namespace";
import { compare, DEFAULT_COLLATOR, describeSetup, toTags } from "./setup";

/** Gives QuickJS `Intl`, and replaces the methods that there ignore their locale. */
export function installIntl(host: GuestHost): void {
  defineLazyGlobal("Intl", () => createIntl(host));

  defineHidden(String.prototype, {
    localeCompare(this: string, other: unknown, locales?: unknown, options?: unknown) {
      const isDefault = locales === undefined && options === undefined;
      const setup = isDefault ? DEFAULT_COLLATOR : describeSetup("Collator", locales, options);
      return compare(host, setup, `${this}`, `${other}`);
    },
  });
  for (const method of CASE_METHODS) {
    defineHidden(String.prototype, {
      [method](this: string, locales?: unknown) {
        return ask(host, "intlCase", method, `${this}`, toTags(locales));
      },
    });
  }
  for (const prototype of [Number.prototype, BigInt.prototype]) {
    defineHidden(prototype, {
      toLocaleString(this: number | bigint, locales?: unknown, options?: unknown) {
        const setup = describeSetup("NumberFormat", locales, options);
        return ask(host, "intl", setup, "format", [packArgument(this.valueOf())]);
      },
    });
  }
  for (const method of DATE_METHODS) {
    defineHidden(Date.prototype, {
      [method](this: Date, locales?: unknown, options: IntlOptions = {}) {
        const timeMs = this.getTime();
        return Number.isNaN(timeMs) ? "Invalid Date" : ask(host, "intlDate", method, timeMs, toTags(locales), options);
      },
    });
  }
  for (const prototype of [Array.prototype, Object.getPrototypeOf(Uint8Array.prototype)]) {
    defineHidden(prototype, {
      toLocaleString(this: ArrayLike<Date | undefined>, locales?: string, options?: IntlOptions) {
        return Array.from(this, (item) => item?.toLocaleString(locales, options)).join();
      },
    });
  }
}
