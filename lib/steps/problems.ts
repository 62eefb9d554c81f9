import type { ConfigProblem } from "./define-step";

/** A list of one problem if there is a message, and otherwise an empty one, for a `check` to spread. */
export const problemIf = (
  message: string | false | undefined,
  problem: Omit<ConfigProblem, "message">,
): ConfigProblem[] => (message ? [{ ...problem, message }] : []);

export const requireText = (text: string | null | undefined, field: string, message: string): ConfigProblem[] =>
  problemIf(!text?.trim() && message, { code: "MISSING_SETTING", field, severity: "fatal" });
