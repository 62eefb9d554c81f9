import { useShallow } from "zustand/react/shallow";
import { useEditor, useEditorState } from "@/components/editor/editor-context";
import { formatDuration, Select } from "@/components/ui";
import { updateStep } from "@/lib/editor";
import { patch } from "@/lib/editor/edits/fields";
import { DEFAULT_RETRY_DELAY_MS, MAX_RETRY_DELAY_MS, portAfterFailure } from "@/lib/engine/attempts";
import { ERROR_PORT, OUT_PORT, portOf } from "@/lib/flow/graph";
import type { Json } from "@/lib/flow/json";
import { onErrorSchema, type OnError } from "@/lib/flow/schema";
import { errorActionOf } from "@/lib/steps";
import type { ConfigForm } from "../config-form";
import { NumberControl } from "../controls/number";
import { ValueControl } from "../controls/value";
import { Setting, SETTING_LINES } from "@/components/fields/setting";
import { refusalOf } from "@/components/fields/refusal";
import { Fallbacks } from "./fallbacks";
import { RetryOn } from "./retry-on";

const ACTIONS = [
  { value: "stop", label: "Stop on error", description: "The step fails, and so does the run" },
  { value: "continue", label: "Continue on error", description: "The run goes on with a default value" },
  { value: "fallbacks", label: "Use fallbacks", description: "Try other settings or fixed values, in order" },
] as const;

const WAITS_SHOWN = 4;

function waits({ retries = 0, retryDelayMs = DEFAULT_RETRY_DELAY_MS }: OnError): string {
  const first = Array.from({ length: Math.min(retries, WAITS_SHOWN) }, (_, at) =>
    formatDuration(Math.min(retryDelayMs * 2 ** at, MAX_RETRY_DELAY_MS)),
  );
  return retries > 0
    ? `Retries come first, after ${first.join(", ")}${retries > WAITS_SHOWN ? " and so on" : ""}. `
    : "";
}

export function OnErrorSettings({ form }: { form: ConfigForm }) {
  const editor = useEditor();
  const { step } = form;
  const { onError = {} } = step;
  const action = errorActionOf(step);
  const port = portAfterFailure(step);
  const hasStatuses = ["http", "agent", "loop"].includes(step.kind);
  const handlers = useEditorState(
    useShallow((state) =>
      (state.placed.get(step.key)?.graph.edges ?? [])
        .filter((edge) => edge.from === step.key && portOf(edge) === ERROR_PORT)
        .map(({ to }) => to),
    ),
  );

  /** Changes that share a `typing` name are undone as one. */
  function change(changes: Partial<OnError>, typing?: string) {
    const next = patch(onError, changes);
    const kept = Object.keys(next).length > 0 ? next : undefined;
    return (
      refusalOf(onErrorSchema, next) ??
      editor.edit((flow) => updateStep(flow, step.key, { onError: kept }), {
        coalesce: typing && `${step.key}/onError/${typing}`,
        quiet: true,
      })
    );
  }
  const held = (name: "retries" | "retryDelayMs" | "default") => ({
    value: onError[name],
    onChange: (value: Json | undefined) => change({ [name]: value }, name),
  });

  return (
    <div role="group" aria-label="Error handling" className={`${SETTING_LINES} border-t pt-4`}>
      <Setting label="On error" width="long">
        <Select options={ACTIONS} value={action} onChange={(next) => change({ action: next })} />
      </Setting>
      <NumberControl frame={{ label: "Retries" }} initial={0} {...held("retries")} />
      {Boolean(onError.retries) && (
        <NumberControl
          frame={{ label: "First delay (ms)" }}
          initial={DEFAULT_RETRY_DELAY_MS}
          {...held("retryDelayMs")}
        />
      )}
      {Boolean(onError.retries) && (hasStatuses || onError.retryOn) && (
        <RetryOn value={onError.retryOn} onChange={(retryOn) => change({ retryOn })} />
      )}
      <p className="-mt-2.5 basis-full text-xs text-faint">
        {waits(onError)}
        {handlers.length > 0
          ? `The error port is connected, so an error that remains goes to ${handlers.join(", ")}, and the run goes on from there.`
          : "To handle an error with other steps, draw a wire from this step's error port."}
      </p>
      {action === "continue" && (
        <ValueControl
          frame={{
            label: "Default value",
            help: `The output when the step fails: JSON, or plain text.${port === OUT_PORT ? "" : ` It leaves by the ${port} port.`}`,
          }}
          {...held("default")}
        />
      )}
      {action === "fallbacks" && (
        <Fallbacks
          form={form}
          onChange={(fallbacks, typing) => change({ fallbacks: fallbacks.length > 0 ? fallbacks : undefined }, typing)}
        />
      )}
    </div>
  );
}
