// Reads and writes files on the browser's own engine, where QuickJS would take thirty times as long. It runs no script.
import { parseJson, stringifyJson } from "@/lib/flow/json-text";
import { failure, messageOf } from "@/lib/flow/step-error";
import type * as Formats from "@/lib/formats";
import type { Request } from "@/lib/formats/job";
import { evaluateAsset } from "@/lib/sandbox/javascript/assets";
import type { Assets, Sandbox } from "@/lib/sandbox/sandbox";
import { bundlePath, type LibraryBundle } from "@/lib/script/library-catalog";
import type { Json } from "@/lib/flow/json";
import { servePort } from "../serve-port";

type Bundle = (module: { exports: unknown }, exports: unknown, require: (name: string) => unknown) => void;

function createSandbox(assets: Assets): Sandbox {
  const loaded = new Map<string, unknown>();

  async function load(name: string): Promise<unknown> {
    if (!loaded.has(name)) {
      const module = { exports: {} };
      (evaluateAsset(await assets.text(bundlePath(name))) as Bundle)(module, module.exports, (other) =>
        loaded.get(other),
      );
      loaded.set(name, module.exports);
    }
    return loaded.get(name);
  }
  const open = async (name: string) => ((await load(name)) as LibraryBundle).open(name);

  return {
    warm: async () => {},
    inspect: async () => [["request"], ["content"]],
    async run({ namesJson }, link) {
      try {
        await load("encoding-tables");
        const { answer } = (await open("formats")) as typeof Formats;
        const { request, content } = parseJson(namesJson, Infinity) as { request: Request; content: Json };
        link.started();
        const value = await answer(request, content, (part) => open(`formats-${part}`));
        return { valueJson: stringifyJson(value), warnings: [], cpuTimeMs: 0 };
      } catch (error) {
        return { error: failure("exception", messageOf(error)), warnings: [], cpuTimeMs: 0 };
      }
    },
  };
}

servePort(createSandbox);
