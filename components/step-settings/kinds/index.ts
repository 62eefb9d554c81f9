import type { KindForm } from "../config-form";
import { codeForm } from "./code";
import { loopForm } from "./loop";
import { triggerForm } from "./trigger";

export const KIND_FORMS: Partial<Record<string, KindForm>> = { code: codeForm, loop: loopForm, trigger: triggerForm };
