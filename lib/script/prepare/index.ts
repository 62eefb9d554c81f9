import { LRUCache } from "lru-cache";
import type { Failure } from "@/lib/flow/failure";
import type { Path } from "@/lib/flow/json";
import { failure, StepError } from "@/lib/flow/step-error";
import type { Source } from "@/lib/script/job";
import { n8nReads } from "./n8n";
import { placer, type Translation } from "./positions";
import { readsOf, wordsOf } from "./reads";
import { parametersOf } from "./signature";
import { parseTree } from "./syntax-tree";
import { transpile, type Compiler } from "./typescript";
import { wrap, type Instrument, type Wrapped } from "./wrap";

/** A script ready for any JavaScript runtime. Its `code` evaluates to a `ScriptFunction`. */
export interface Prepared extends Wrapped {
  reads: Path[] | "all";
  /** Its names and constant texts, which tell what is worth loading ahead for it. */
  words: ReadonlySet<string>;
}

export type Preparation = { script: Prepared; error?: undefined } | { script?: undefined; error: Failure };

const CACHED_SCRIPTS = 500;
const CACHED_CHARACTERS = 4_000_000;

function prepare(source: Source, compiler: Compiler | undefined, instrument?: Instrument): Preparation {
  try {
    // Engines disagree on whether a lone carriage return ends a line. No literal's value depends on it.
    const code = source.code.replace(/\r\n?/g, "\n");
    const script: Translation = compiler ? transpile(compiler, code) : { code, toOriginal: (position) => position };
    const place = placer(script);
    const tree = parseTree(script.code, source.value.expression ?? false, place);
    const words = wordsOf(tree);
    const parameters = source.value.entry ? parametersOf(tree, source, place) : undefined;
    const reads = source.value.items ? n8nReads(tree, words) : readsOf(tree, source.value, parameters);
    return { script: { ...wrap(script, tree, source, place, instrument, parameters), reads, words } };
  } catch (error) {
    if (error instanceof StepError) return { error: error.failure };
    if (error instanceof RangeError) return { error: failure("syntax", "SyntaxError: The code is nested too deeply") };
    throw error;
  }
}

/** Prepares JavaScript and TypeScript, and remembers the result by content. */
export function createPreparer(
  loadCompiler: () => Promise<Compiler>,
  instrument?: Instrument,
): (source: Source) => Promise<Preparation> {
  const cache = new LRUCache<string, Preparation>({
    max: CACHED_SCRIPTS,
    maxSize: CACHED_CHARACTERS,
    sizeCalculation: (_preparation, key) => key.length,
  });
  return async (source) => {
    const key = JSON.stringify([source.language, source.value, source.trace ?? false]) + source.code;
    let preparation = cache.get(key);
    if (!preparation) {
      preparation = prepare(source, source.language === "typescript" ? await loadCompiler() : undefined, instrument);
      cache.set(key, preparation);
    }
    return preparation;
  };
}
