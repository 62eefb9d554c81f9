import type { JsonObject } from "@/lib/flow/json";
import type { KindForm } from "../config-form";
import { ModeSwitch, type Mode } from "./mode-switch";

const MODES: Mode[] = [
  { value: "each", label: "For each item", fields: { items: undefined, concurrency: undefined } },
  { value: "while", label: "While a condition holds", fields: { while: "", maxIterations: undefined } },
];

/** An empty condition marks the choice until one is written. */
const isWhile = (config: JsonObject) => Boolean(config.while) || (config.while === "" && !config.items);

export const loopForm: KindForm = {
  Above: ({ form }) => (
    <ModeSwitch form={form} label="Repeat" modes={MODES} value={isWhile(form.config) ? "while" : "each"} />
  ),
  fields: {
    // A file may have both, and then shows both until one is emptied.
    items: { applies: (config) => !isWhile(config) || Boolean(config.items) },
    concurrency: { applies: (config) => !isWhile(config) },
    while: { applies: isWhile, changes: (value) => ({ while: value ?? "" }), standsFor: ["items"] },
    maxIterations: { applies: isWhile },
  },
};
