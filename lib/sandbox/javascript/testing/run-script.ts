// Runs scripts on a real sandbox in this process, with the assets that the build made.
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { parseJson, stringifyJson } from "@/lib/flow/json-text";
import { DEFAULT_SIZE_LIMITS } from "@/lib/flow/limits";
import { servePacket } from "@/lib/sandbox/packet";
import { createQuickJsSandbox } from "@/lib/sandbox/quickjs";

const ASSET_FOLDER = join(import.meta.dirname, "../../../../public/sandbox");

export const fileAssets = {
  bytes: async (path) => new Uint8Array(await readFile(join(ASSET_FOLDER, path))),
  text: (path) => readFile(join(ASSET_FOLDER, path), "utf8"),
};

/**
 * Gives `run(code, options)`, which resolves to the outcome with its parsed `value` and its `logs`. The options are
 * `language`, `value` (the rule), `names` or `namesJson`, `spread`, `features`, `tools`, `limits`, `signal` and
 * `call(method, args)`.
 */
export const runnerOn =
  (sandbox) =>
  async (code, options = {}) => {
    const { language = "javascript", value = { returns: true, variable: "result" }, names = {} } = options;
    const { spread, features = {}, tools = [], limits, signal, computing, call } = options;
    const logs = [];
    const outcome = await sandbox.run(
      {
        source: { language, code, value },
        namesJson: options.namesJson ?? stringifyJson(names),
        spread,
        features,
        tools,
        limits: { ...DEFAULT_SIZE_LIMITS, timeoutMs: 60_000, memoryMb: 128, ...limits },
      },
      {
        signal,
        computing,
        started: () => options.started?.(),
        log: (line) => logs.push(line),
        call: (method, input) =>
          servePacket(method, { ...input, readings: undefined }, async (...args) => (await call(...args)) ?? null, 256),
      },
    );
    return { ...outcome, logs, value: outcome.valueJson === undefined ? undefined : parseJson(outcome.valueJson) };
  };

export const runScript = runnerOn(createQuickJsSandbox(fileAssets));
