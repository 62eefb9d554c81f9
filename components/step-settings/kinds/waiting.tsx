import { Setting } from "@/components/fields/setting";
import { CopyButton } from "@/components/ui";
import type { JsonObject } from "@/lib/flow/json";
import type { KindForm } from "../config-form";
import { ModeSwitch, type Mode } from "./mode-switch";

const MODES: Mode[] = [
  { value: "for", label: "For a while", fields: { delayMs: undefined } },
  { value: "until", label: "Until a time", fields: { until: "" } },
];

/** An empty time marks the choice until one is written. */
const isUntil = (config: JsonObject) => Boolean(config.until) || (config.until === "" && config.delayMs === undefined);

export const waitForm: KindForm = {
  Above: ({ form }) => (
    <ModeSwitch form={form} label="Pause" modes={MODES} value={isUntil(form.config) ? "until" : "for"} />
  ),
  fields: {
    // A file may have both, and then shows both until one is emptied.
    delayMs: { applies: (config) => !isUntil(config) || config.delayMs !== undefined },
    until: { applies: isUntil, changes: (value) => ({ until: value ?? "" }), standsFor: ["delayMs"] },
  },
};

/** For the kinds that are answered at a link. */
export const linkedForm: KindForm = {
  Above({ form: { step } }) {
    const template = `{{$links.${step.key}}}`;
    const help = `Send it out from an earlier step. A script imports link from "runnel", and calls link("${step.key}").`;
    return (
      <Setting label="Its link" help={help} group>
        <div className="flex h-7 items-center justify-between gap-2 rounded-md border bg-sunken pr-0.5 pl-2">
          <code className="truncate text-xs">{template}</code>
          <CopyButton label="Copy the template" text={template} />
        </div>
      </Setting>
    );
  },
};
