import type { ConfigProblem } from "./define-step";

/** A list of one problem if there is a message, and otherwise an empty one, for a `check` to spread. */
export const problemIf = (
  message: string | false | undefined,
  problem: Omit<ConfigProblem, "message">,
): ConfigProblem[] => (message ? [{ ...problem, message }] : []);

export const requireText = (text: string | null | undefined, field: string, message: string): ConfigProblem[] =>
  problemIf(!text?.trim() && message, { code: "MISSING_SETTING", field, severity: "fatal" });

export function timeZoneFault(timeZone: string): string | undefined {
  try {
    if (timeZone !== "UTC") new Intl.DateTimeFormat("en", { timeZone });
    return undefined;
  } catch {
    return `"${timeZone}" is not a time zone. Use a name such as Europe/Lisbon.`;
  }
}
