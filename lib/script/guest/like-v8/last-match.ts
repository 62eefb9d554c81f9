import { LAST_MATCH_NAMES } from "@/lib/script/last-match-names";
import { defineHidden } from "../web/define";

let last: RegExpExecArray | undefined;
let isRemembering = false;

function read(name: string): string {
  if (!isRemembering)
    throw new TypeError(
      `Read the last match as RegExp.$1, RegExp.lastMatch or RegExp[name], not through a copy of RegExp`,
    );
  if (!last) return "";
  const { input, index, 0: match } = last;
  if (name === "input" || name === "$_") return input;
  if (name === "lastMatch" || name === "$&") return match;
  if (name === "leftContext" || name === "$`") return input.slice(0, index);
  if (name === "rightContext" || name === "$'") return input.slice(index + match.length);
  return (name === "lastParen" || name === "$+" ? last.slice(1).at(-1) : last[Number(name[1])]) ?? "";
}

/** `RegExp.$1` and its like. Remembering slows every match, so it waits until a prepared script sets one of them. */
export function addLastMatch(): void {
  for (const name of LAST_MATCH_NAMES)
    Object.defineProperty(RegExp, name, { get: () => read(name), set: rememberMatches, configurable: true });
}

function rememberMatches(): void {
  if (isRemembering) return;
  const { exec, [Symbol.replace]: replace } = RegExp.prototype;
  isRemembering = true;
  defineHidden(RegExp.prototype, {
    exec(this: RegExp, text: string) {
      const found = exec.call(this, text);
      if (found) last = Object.assign([...found], found);
      return found;
    },
  });
  // Every match is found before the first is replaced, and V8 shows the replacer its own.
  RegExp.prototype[Symbol.replace] = function (this: RegExp, input: string, replacer: unknown) {
    if (typeof replacer !== "function") return replace.call(this, input, replacer as () => string);
    return replace.call(this, input, (...args: unknown[]) => {
      const end = args.findIndex((arg) => typeof arg === "number");
      last = Object.assign(args.slice(0, end), { index: args[end], input: args[end + 1] }) as RegExpExecArray;
      return replacer(...args);
    });
  };
}
