import type { Failure } from "@/lib/flow/failure";
import { failure } from "@/lib/flow/step-error";
import type { RunSettings } from "@/lib/script/guest/protocol";
import { describeRefusedLibrary, findLibrary, PARTS, TRACER_BUNDLE, withNeeds } from "@/lib/script/library-catalog";
import { createPreparer, type Prepared } from "@/lib/script/prepare";
import { mayCallOut } from "@/lib/script/prepare/may-call";
import { n8nNeeds } from "@/lib/script/prepare/n8n";
import { transpileProbe, type Compiler } from "@/lib/script/prepare/typescript";
import type { Instrument } from "@/lib/script/prepare/wrap";
import type { Assets, GuestJob, Sandbox } from "../sandbox";
import { ASSETS, evaluateAsset, once } from "./assets";

/** All that a guest needs for one run. It is plain data, so it can be posted to a worker. */
export interface Plan {
  code: string;
  namesJson: string;
  settings: RunSettings;
  limits: GuestJob["limits"];
  /** What to have loaded before the script starts, in a fixed order. */
  bundles: string[];
  repeat: GuestJob["repeat"];
}

type Planned = { plan: Plan; script: Prepared; error?: undefined } | { error: Failure };

/** The steps ahead of a run that are the same on every JavaScript runtime. */
export function createPlanner(assets: Assets, instrument?: Instrument) {
  const loadCompiler = once(async () => evaluateAsset(await assets.text(ASSETS.typescript)) as Compiler);
  const prepare = createPreparer(loadCompiler, instrument);

  const inspect: Sandbox["inspect"] = async (source) => (await prepare(source)).script?.reads ?? [];

  async function plan({
    source,
    probe: asked,
    namesJson,
    spread,
    features,
    tools,
    limits,
    repeat,
  }: GuestJob): Promise<Planned> {
    const { script, error } = await prepare(source);
    if (!script) return { error };
    const { imports, dynamicImports, words, code } = script;
    const refused = imports.find(({ specifier }) => !findLibrary(specifier, features));
    if (refused) {
      const { specifier, line, column } = refused;
      return { error: failure("library", describeRefusedLibrary(specifier), { line, column }) };
    }

    const probe = asked && source.language === "typescript" ? transpileProbe(await loadCompiler(), asked) : asked;
    const specifiers = [...imports.map(({ specifier }) => specifier), ...dynamicImports];
    const libraries = specifiers.flatMap((specifier) => findLibrary(specifier, features) ?? []);
    const parts = Object.keys(PARTS).filter((part) => PARTS[part]?.some((word) => words.has(word)));
    const n8n = source.value.items && n8nNeeds(words);
    const bundles = withNeeds(
      [...libraries, ...parts, ...(n8n?.bundles ?? []), ...(probe ? [TRACER_BUNDLE] : [])].sort(),
    );
    const { outputBytes, jsonDepth } = limits;
    const mayCall = mayCallOut(script, { features, tools });
    const settings = { value: source.value, probe, imports, spread, features, tools, mayCall, outputBytes, jsonDepth };
    return { script, plan: { code, namesJson, settings: { ...settings, n8n }, limits, bundles, repeat } };
  }

  return { inspect, plan };
}
