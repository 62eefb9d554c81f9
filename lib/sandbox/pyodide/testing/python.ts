import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { parseJson, stringifyJson } from "@/lib/flow/json-text";
import { DEFAULT_SIZE_LIMITS } from "@/lib/flow/limits";
import { servePacket } from "../../packet";
import { createPyodideSandbox } from "..";

const SANDBOX = join(import.meta.dirname, "../../../../public/sandbox");

/** The real sandbox on the built files, with `wheels` (bytes by file name) as the operator's folder. */
export function testSandbox(wheels = {}) {
  const requested = [];
  const assets = {
    async bytes(path) {
      requested.push(path);
      return path.startsWith("wheels/") ? wheels[path.slice("wheels/".length)] : readFile(join(SANDBOX, path));
    },
    text: async (path) =>
      path === "wheels/index.json" ? JSON.stringify(Object.keys(wheels)) : readFile(join(SANDBOX, path), "utf8"),
  };
  const sandbox = createPyodideSandbox(assets);

  async function run(
    code,
    { names = {}, rule = { variable: "result" }, spread, call, signal, tools = [], ...limits } = {},
  ) {
    const logs = [];
    let starts = 0;
    const outcome = await sandbox.run(
      {
        source: { language: "python", code, value: rule },
        namesJson: stringifyJson(names),
        spread,
        features: { network: Boolean(call) },
        tools,
        limits: { timeoutMs: 60_000, memoryMb: 128, ...DEFAULT_SIZE_LIMITS, ...limits },
      },
      {
        signal,
        started: () => starts++,
        log: (line) => logs.push(line),
        call: (method, input) => servePacket(method, { ...input, readings: undefined }, call, 256),
      },
    );
    return { ...outcome, logs, starts, value: outcome.valueJson && parseJson(outcome.valueJson) };
  }

  /** The value of a script that must succeed. */
  async function valueOf(code, options) {
    const { error, value } = await run(code, options);
    if (error) throw new Error(`${error.message}\n${error.stack}`);
    return value;
  }

  return { sandbox, requested, run, valueOf, errorOf: async (code, options) => (await run(code, options)).error };
}
