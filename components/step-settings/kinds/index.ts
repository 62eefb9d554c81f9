import type { KindForm } from "../config-form";
import { agentForm } from "./agent";
import { apiForm } from "./api";
import { codeForm } from "./code";
import { loopForm } from "./loop";
import { triggerForm } from "./trigger";
import { linkedForm, waitForm } from "./waiting";

export const KIND_FORMS: Partial<Record<string, KindForm>> = {
  agent: agentForm,
  api: apiForm,
  code: codeForm,
  loop: loopForm,
  trigger: triggerForm,
  wait: waitForm,
  approval: linkedForm,
  callback: linkedForm,
};
