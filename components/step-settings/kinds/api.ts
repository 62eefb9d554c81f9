import { ArgumentsControl } from "../api/arguments";
import { ApiConnectionControl } from "../api/connection";
import { OperationControl } from "../api/operation";
import type { KindForm } from "../config-form";
import { TemplateJsonControl } from "../controls/sub-flow";

export const apiForm: KindForm = {
  fields: {
    connection: { Control: ApiConnectionControl },
    operation: { Control: OperationControl },
    params: { Control: ArgumentsControl, standsFor: ["body"] },
    body: { applies: () => false },
  },
  inFallbacks: { body: TemplateJsonControl },
};
