import type { Answer, GuestMessage } from "@/lib/script/guest/protocol";
import { callService } from "../services";
import type { Tape } from "../tape";
import type { Bundles } from "./assets";

function answer(give: () => string): Answer {
  try {
    return [give()];
  } catch (error) {
    return error instanceof Error ? [error.message, error.name] : [String(error), "Error"];
  }
}

/** Answers the messages that a guest waits on. They need no run, so a guest may send them while it loads a library. */
export function answerAtOnce(message: GuestMessage, bundles: Bundles, tape?: Tape): string {
  if (message[0] === "service")
    return JSON.stringify(answer(() => callService(message[1], message[2], bundles.signatures(), tape)));
  if (message[0] === "bundle") return JSON.stringify(answer(() => bundles.textOf(message[1])));
  return "";
}
