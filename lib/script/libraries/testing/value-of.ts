import { RUNTIMES } from "@/lib/sandbox/javascript/testing/runtimes";

const runners = Object.fromEntries(RUNTIMES.map(({ runtime, run }) => [runtime, run]));

export const JS_RUNTIMES = Object.keys(runners);

/** The value of a script that must succeed, and with no warning. */
export async function valueOf(runtime, code, { input = null, ...options } = {}) {
  const { value, error, warnings } = await runners[runtime](code, { names: { input }, ...options });
  if (error) throw new Error(`${error.message}\n${error.stack}`);
  if (warnings.length > 0) throw new Error(warnings.join("\n"));
  return value;
}
