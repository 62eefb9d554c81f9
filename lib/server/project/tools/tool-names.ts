import { STYLES } from "@/lib/script/styles";
import { toolFunctionName } from "@/lib/script/tool-name";

const KEYWORDS = `arguments await break case catch class const continue debugger default delete do else enum export extends
  false finally for function if implements import in instanceof interface let new null package private protected public
  return static super switch this throw true try typeof var void while with yield`;
const OWN_GLOBALS = "collections helpers log sleep item index result output main";

const TAKEN = new Set([
  ...`${KEYWORDS} ${OWN_GLOBALS}`.split(/\s+/),
  // The names that a guest makes, such as `items`, are plain words that suit a tool in every other style.
  ...Object.values(STYLES).flatMap(({ names, sends }) => (sends ? [] : Object.keys(names))),
]);

/** Why a script could not call a tool of this name, or `undefined` if it can. */
export function toolNameFault(name: string): string | undefined {
  const called = toolFunctionName(name);
  // The server's globals include those of the language and of the web.
  if (!TAKEN.has(called) && !(called in globalThis)) return undefined;
  return `"${called}" already means something in a script, so a tool cannot have that name.`;
}
