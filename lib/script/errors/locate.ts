import type { Failure } from "@/lib/flow/failure";
import { failure } from "@/lib/flow/step-error";
import type { Language } from "@/lib/script/job";
import { SCRIPT_FILE } from "@/lib/script/prepare/frame";
import type { Translation } from "@/lib/script/prepare/positions";
import type { Thrown } from "./thrown";

const MAX_FRAMES = 20;
const NOT_A_FUNCTION = "TypeError: not a function";
const PLACE = new RegExp(`[ (]${SCRIPT_FILE.replace(".", "\\.")}:(\\d+)(?::(\\d+))?`);
const FUNCTION_NAME = /^\s*at (?:async )?(?:new )?(?:\w+\.)?([\p{ID_Continue}$#]+) \(/u;

/** QuickJS does not say what was called, but it points just past it. */
function nameCallee({ message, frames }: Thrown, code: string): string {
  const [, line, column] = (message.startsWith(NOT_A_FUNCTION) && PLACE.exec(frames.split("\n", 1)[0] ?? "")) || [];
  if (!line || !column) return message;
  const before = Array.from(code.split("\n")[Number(line) - 1] ?? "")
    .slice(0, Number(column) - 1)
    .slice(-100);
  const callee = /[\p{ID_Start}_$](?:[\p{ID_Continue}$]|\??\.(?!$))*$/u.exec(before.join(""))?.[0];
  return callee ? `TypeError: ${callee} is not a function${message.slice(NOT_A_FUNCTION.length)}` : message;
}

/** Keeps the frames that are in the user's own source, at the places where the user wrote them. */
export function locateThrown(thrown: Thrown, script: Translation, language: Language): Failure {
  const message = nameCallee(thrown, script.code);
  const own = thrown.frames
    .split("\n")
    .flatMap((frame) => {
      const [, line, column = 1] = (frame.trimStart().startsWith("at ") && PLACE.exec(frame)) || [];
      const position = line && script.toOriginal({ line: Number(line), column: Number(column) });
      return position ? [{ position, name: FUNCTION_NAME.exec(frame)?.[1] }] : [];
    })
    .slice(0, MAX_FRAMES);
  const file = language === "typescript" ? "script.ts" : "script.js";
  const lines = own.map(({ name, position: { line, column } }) =>
    name ? `    at ${name} (${file}:${line}:${column})` : `    at ${file}:${line}:${column}`,
  );
  return failure(thrown.reason, message, own[0] && { stack: [message, ...lines].join("\n"), ...own[0].position });
}
