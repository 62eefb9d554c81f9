// Calls a prepared script and takes its value. Nothing here depends on the runtime.
import { describeThrown, withMessage, type Thrown } from "@/lib/script/errors/thrown";
import type { ValueRule } from "@/lib/script/job";
import type { Frame, ScriptFunction } from "@/lib/script/prepare/frame";
import { MAIN_NEVER_CALLED, type Parameter } from "@/lib/script/signature";
import { refusal } from "./entry-arguments";

/** A name that was never declared, or whose declaration was not reached, has no value. */
function tryToRead(read: (() => unknown) | undefined): unknown {
  try {
    return read?.();
  } catch {
    return undefined;
  }
}

/** `settle` is awaited when a script has ended without giving a value, to let work that it did not await catch up. */
export function createInvocation(
  runtime: Omit<Frame, "none" | "throwing" | "withMessage">,
  settle: () => Promise<void>,
  warn: (text: string) => void,
) {
  let lastThrow: { value: unknown; site: Error } | undefined;
  const frame: Frame = {
    ...runtime,
    none: Symbol("none"),
    withMessage,
    throwing(value) {
      if (!(value instanceof Error) && lastThrow?.value !== value) lastThrow = { value, site: new Error() };
      return value;
    },
  };

  return {
    /** Gives a reader of the value by every rule but `prints`, since work that is left may still assign it. */
    async run(
      script: ScriptFunction,
      rule: ValueRule,
      argumentsFor: (parameters?: Parameter[]) => unknown[],
    ): Promise<() => unknown> {
      const returned = await script(frame);
      if (returned !== frame.none && (rule.returns || rule.expression)) return () => returned;
      await settle();
      const assigned = () => tryToRead(frame.variable);
      if (assigned() !== undefined) return assigned;
      const entry = [tryToRead(frame.entry), frame.defaultExport].find((one) => typeof one === "function");
      if (frame.entry && entry) {
        const given: unknown = await entry(...argumentsFor(frame.parameters));
        return () => given;
      }
      if (rule.byName)
        throw refusal("This style calls main, and the script has none. Declare it, as in function main(id, net).");
      if (frame.hasUncalledMain) warn(MAIN_NEVER_CALLED);
      return () => (assigned() !== undefined || rule.prints ? assigned() : frame.defaultExport);
    },

    describe(value: unknown): Thrown {
      const thrown = describeThrown(value);
      if (frame.itemIndex !== undefined) thrown.message += ` (item ${frame.itemIndex}, counting from 0)`;
      if (!lastThrow || !Object.is(lastThrow.value, value)) return thrown;
      return { ...thrown, frames: describeThrown(lastThrow.site).frames };
    },
  };
}
