import type { Frame } from "@/lib/script/prepare/frame";
import { preview } from "@/lib/script/value-preview";

const MAX_LENGTH = 120;

const show = (value: unknown) => preview(value, MAX_LENGTH, " ");

/** A line that is reached again, as in a loop, lists its values until it is full. */
export function createTracer(
  report: (line: number, text: string) => void,
): Pick<Frame, "evaluated" | "declared" | "logged"> {
  const texts = new Map<number, string>();

  function add(line: number, describe: () => string) {
    const before = texts.get(line);
    if (!line || (before?.length ?? 0) > MAX_LENGTH) return;
    const text = before === undefined ? describe() : `${before} · ${describe()}`;
    texts.set(line, text);
    report(line, text.length > MAX_LENGTH ? `${text.slice(0, MAX_LENGTH - 1)}…` : text);
  }

  return {
    evaluated(line, value) {
      // Most statements that come to nothing are calls made for their effect.
      if (value !== undefined) add(line, () => show(value));
      return value;
    },
    declared(line, values) {
      const shown = Object.entries(values).filter(([, value]) => typeof value !== "function");
      const isAlone = Object.keys(values).length === 1;
      if (shown.length)
        add(line, () => shown.map(([name, value]) => (isAlone ? "" : `${name} = `) + show(value)).join(", "));
    },
    logged(line, ...args) {
      add(line, () =>
        args
          .map((value) =>
            typeof value === "string" ? value.slice(0, MAX_LENGTH + 1).replace(/\s+/g, " ") : show(value),
          )
          .join(" "),
      );
      return args;
    },
  };
}
