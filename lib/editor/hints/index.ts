import { analyse } from "../completion/analyse";
import type { ScopeName } from "../shapes/shape";
import { byteOrderMark, dotsInPython, emptyState, missingPaths, misspeltName } from "./data-hints";
import type { Hint, Tested } from "./hint";
import { otherItemMode } from "./item-hints";
import { connectionRefused, missingImport, toolRefused } from "./module-hints";
import { lackedByProduct } from "./product-hints";
import { otherLanguage } from "./recognise-language";
import { otherStyle } from "./recognise-style";
import { collectionRefused, networkRefused, slowStep, unknownModule } from "./runtime-hints";
import { jsonInString, noValue, returnInPython, templateInCode } from "./value-hints";

export { placeOf, type Fix, type Hint } from "./hint";

const RULES = [
  otherItemMode,
  dotsInPython,
  emptyState,
  missingPaths,
  byteOrderMark,
  missingImport,
  misspeltName,
  networkRefused,
  collectionRefused,
  connectionRefused,
  toolRefused,
  unknownModule,
  slowStep,
  noValue,
  jsonInString,
  templateInCode,
];

const MAX_HINTS = 4;
// Parsing happens on the page's own thread, after each preview.
export const MAX_ANALYSED_CHARS = 50_000;

/** Why a code step failed or gave what it gave, where the cause is known. `names` are those that its script had. */
export function findHints({ names, ...rest }: Omit<Tested, "script"> & { names: readonly ScopeName[] }): Hint[] {
  const { language, code } = rest.config;
  const source = code.length > MAX_ANALYSED_CHARS ? "" : code;
  const tested = { ...rest, script: analyse(source, language, names) };
  if (source !== code) return slowStep(tested);
  // In the wrong language or style everything else looks wrong too.
  const switching = otherLanguage(tested);
  if (switching.length > 0) return switching;
  const lacked = lackedByProduct(tested);
  if (rest.record.error?.reason === "syntax") return lacked.length > 0 ? lacked : returnInPython(tested);
  const style = otherStyle(tested);
  const hints = [style, lacked].find((some) => some.length > 0) ?? RULES.flatMap((rule) => rule(tested));
  return [...new Map(hints.map((hint) => [hint.message, hint])).values()].slice(0, MAX_HINTS);
}
