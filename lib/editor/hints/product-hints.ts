// What a script from another product needs, and Runnel does not have.
import { findLibrary } from "@/lib/script/library-catalog";
import { WINDMILL_CLIENT } from "@/lib/script/signature";
import { codeFix, type HintRule } from "./hint";
import { freeNames } from "./script-facts";

const N8N_PYTHON_NAMES = ["_input", "_items", "_item", "_json"];

export const lackedByProduct: HintRule = ({ script, record: { error } }) => {
  if (!error) return [];
  if (N8N_PYTHON_NAMES.some((name) => freeNames(script).has(name))) {
    const advice = "Use the Transform style: loop over `last_output`, and assign to `result`.";
    return [{ message: `This looks like n8n's Python, and Runnel runs only its JavaScript. ${advice}` }];
  }
  const specifier = /(?:Library "|No module named ')([^"']+)/.exec(error.message)?.[1];
  if (!specifier) return [];
  if (specifier === "wmill" || WINDMILL_CLIENT.test(specifier)) {
    const advice = "Give variables and resources as arguments, and keep state in the `runnel` module's `store`.";
    return [{ message: `Windmill's client needs a Windmill server. ${advice}` }];
  }
  const plain = specifier.replace(/^npm:|(?<=\w)@[^/]+/g, "");
  if (plain === specifier || !findLibrary(plain)) return [];
  const quoted = script.all("String").filter((node) => script.textOf(node).slice(1, -1) === specifier);
  const edits = quoted.map(({ from, to }) => ({ from: from + 1, to: to - 1, text: plain }));
  const message = `Runnel has its own copy of \`${plain}\`, which may be of another version.`;
  return [{ message, fix: codeFix(`Import ${plain}`, script, edits) }];
};
