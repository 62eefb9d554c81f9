import { TraceMap } from "@jridgewell/trace-mapping";
import type { AnyNode } from "acorn";
import MagicString from "magic-string";
import type { Source } from "@/lib/script/job";
import type { Site, TraceDetail } from "@/lib/script/probe";
import type { Parameter } from "@/lib/script/signature";
import { FRAME } from "./frame";
import { keepLikeV8 } from "./like-v8";
import { rewriteModules, type Modules } from "./modules";
import { traceBack, type Place, type Translation } from "./positions";
import { hasUncalledMain } from "./signature";
import { surround } from "./surround";
import { isInFunction, type SyntaxTree } from "./syntax-tree";
import { keepLinesTrue } from "./true-lines";

export type Wrapped = Translation & Pick<Modules, "imports" | "dynamicImports"> & { sites?: Site[] };

/** `visit` is called with each node, inner ones first. `header` then gives what belongs before the first statement. */
export type Instrument = (
  tree: SyntaxTree,
  text: MagicString,
  place: Place,
  detail: TraceDetail,
) => { sites: Site[]; visit(node: AnyNode): void; header(): string };

const END = `return ${FRAME}.returning(${FRAME}.none)`;

/**
 * Turns a script into the text of a `ScriptFunction`. Provided names are globals and the script's own declarations
 * are local to that function, which is why its own win.
 */
export function wrap(
  script: Translation,
  tree: SyntaxTree,
  { value, trace }: Source,
  place: Place,
  instrument: Instrument | undefined,
  parameters: Parameter[] | undefined,
): Wrapped {
  const text = new MagicString(script.code);
  if (script.code.startsWith("#!")) text.update(0, 2, "//");

  const keepLineTrue = keepLinesTrue(tree, text);
  const actLikeV8 = keepLikeV8(tree, text);
  const tracing = trace && instrument?.(tree, text, place, trace);
  for (const node of tree.nodes.toReversed()) {
    actLikeV8(node);
    tracing?.visit(node);
    keepLineTrue(node);
    if (node.type === "ThrowStatement") surround(text, node.argument, ` ${FRAME}.throwing((`, "))");
    if (node.type !== "ReturnStatement" || isInFunction(tree, node)) continue;
    if (node.argument) surround(text, node.argument, ` ${FRAME}.returning((`, "))");
    else text.update(node.start, node.end, `${END};`);
  }

  const { header, footer, ...imports } = rewriteModules(tree, text, place, value);
  const [first] = tree.program.body;
  if (value.expression && first) surround(text, first, "return !!(", ")");

  const isStrict = tree.program.body.some(
    (one) => one.type === "ExpressionStatement" && one.directive === "use strict",
  );
  const variable = value.variable ? `${FRAME}.variable=()=>${value.variable};` : "";
  // The entry is set last, so that a script which returns early is not started by it.
  const uncalled = hasUncalledMain(tree) ? `${FRAME}.hasUncalledMain=true;` : "";
  const entry = value.entry
    ? `${FRAME}.entry=()=>${value.entry};${FRAME}.parameters=${JSON.stringify(parameters)};`
    : uncalled;
  text.prepend(`(async ${FRAME}=>{${isStrict ? '"use strict";' : ""}${header}${variable}${tracing?.header() ?? ""}`);
  text.append(`\n;${footer}${entry}${END}})`);

  let map: TraceMap | undefined;
  return {
    ...imports,
    sites: tracing?.sites,
    code: text.toString(),
    toOriginal(position) {
      // Most scripts never fail, so the map waits for the first that does.
      map ??= new TraceMap({ ...text.generateDecodedMap({ hires: true }), version: 3 } as ConstructorParameters<
        typeof TraceMap
      >[0]);
      const inScript = traceBack(map, position);
      return inScript && script.toOriginal(inScript);
    },
  };
}
