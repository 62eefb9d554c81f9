import { Notice } from "@/components/ui";
import { formFieldSchema } from "@/lib/flow/form";
import { sampleValues } from "@/lib/flow/form-sample";
import { isJsonObject, jsonEqual, valueAt, type Json, type JsonObject } from "@/lib/flow/json";
import { isPageType } from "@/lib/sdk";
import type { TriggerConfig } from "@/lib/steps/trigger/config";
import type { ConfigForm, KindForm } from "../config-form";
import type { ControlProps } from "../controls/control";
import { TextControl } from "../controls/text";
import { ownTimeZone } from "../controls/time-zone";
import { authChanges } from "../controls/webhook-auth";
import { USUAL_SCHEDULE, writeSchedule } from "@/lib/steps/trigger/schedule";
import { FormPath } from "./form-path";
import { FormBuilder } from "./form-builder";
import { LiveChat } from "./live-chat";
import { NextTimes } from "./next-times";
import { WebhookPath } from "./webhook-path";

function Below({ form }: { form: ConfigForm }) {
  const config = form.config as unknown as TriggerConfig;
  if (config.type === "webhook" || config.type === "form") return null;
  if (config.type === "chat") return <LiveChat />;
  if (config.type === "schedule") return <NextTimes cron={config.cron} timeZone={config.timeZone} />;
  return (
    <Notice className="basis-full">
      The flow starts when you press Run, when the API asks, or when another flow that names it as its failure flow
      fails. Test runs start from the Input ctx below.
    </Notice>
  );
}

const Path = (props: ControlProps) =>
  isPageType(props.config?.type) ? <FormPath {...props} /> : <WebhookPath {...props} />;
const Title = (props: ControlProps) => (
  <TextControl
    {...props}
    {...(props.config?.type === "chat" && { placeholder: "e.g. Ask about your order" })}
    isProse
  />
);

const CHAT_SAMPLE = { input: { message: "Hello", session: "sample" } };

const isBlank = (sample: Json = {}) => jsonEqual(sample, {}) || jsonEqual(sample, { input: {} });

/** The sample's made-up values follow the fields. Those that someone chose stay. */
function fieldsChanges(fields: Json | undefined, config: JsonObject) {
  const [before, after] = [config.fields, fields].map((list) =>
    sampleValues(formFieldSchema.array().parse(list ?? [])),
  );
  const { sample = {} } = config;
  const input = valueAt(sample, ["input"]) ?? {};
  if (!isJsonObject(sample) || !isJsonObject(input) || sample.event) return { fields };
  const chosen = Object.entries(input).filter(([name, value]) => !jsonEqual(value, valueAt(before, [name])));
  return { fields, sample: { ...sample, input: { ...after, ...Object.fromEntries(chosen) } } };
}

export const triggerForm: KindForm = {
  Below,
  fields: {
    type: {
      changes: (type, { cron, sample, type: before }) => ({
        type,
        ...(type === "webhook" ? { files: "stored" } : before === "webhook" && { files: undefined }),
        ...(type === "chat" && isBlank(sample) && { sample: CHAT_SAMPLE }),
        ...(type === "schedule" && !cron && { cron: writeSchedule(USUAL_SCHEDULE), timeZone: ownTimeZone() }),
      }),
    },
    path: { Control: Path },
    title: { Control: Title },
    fields: { Control: FormBuilder, changes: fieldsChanges },
    auth: { changes: authChanges },
  },
};
