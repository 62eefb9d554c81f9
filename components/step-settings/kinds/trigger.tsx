import { Notice } from "@/components/ui";
import type { TriggerConfig } from "@/lib/steps/trigger/config";
import type { ConfigForm, KindForm } from "../config-form";
import { ownTimeZone } from "../controls/time-zone";
import { authChanges } from "../controls/webhook-auth";
import { USUAL_SCHEDULE, writeSchedule } from "@/lib/steps/trigger/schedule";
import { NextTimes } from "./next-times";
import { WebhookPath } from "./webhook-path";

function Below({ form }: { form: ConfigForm }) {
  const config = form.config as unknown as TriggerConfig;
  if (config.type === "webhook") return null;
  if (config.type === "schedule") return <NextTimes cron={config.cron} timeZone={config.timeZone} />;
  return (
    <Notice className="basis-full">
      The flow starts when you press Run, when the API asks, or when another flow that names it as its failure flow
      fails. Test runs start from the Input ctx below.
    </Notice>
  );
}

export const triggerForm: KindForm = {
  Below,
  fields: {
    type: {
      changes: (type, { cron }) => ({
        type,
        ...(type === "schedule" && !cron && { cron: writeSchedule(USUAL_SCHEDULE), timeZone: ownTimeZone() }),
      }),
    },
    path: { Control: WebhookPath },
    auth: { changes: authChanges },
  },
};
