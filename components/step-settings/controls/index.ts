import type { ComponentType } from "react";
import type { Control } from "@/lib/steps/field";
import { BodyControl } from "./body";
import { CasesControl } from "./cases";
import { MultiSelectControl, SelectControl, SwitchControl } from "./choices";
import type { ControlProps } from "./control";
import { ConnectionControl } from "./credentials";
import { CronControl } from "./cron";
import { DurationControl } from "./duration";
import { JavaScriptControl, JsonataControl } from "./expression";
import { FormFieldsControl, PlainFieldsControl } from "./form-fields";
import { NumberControl } from "./number";
import { OriginsControl } from "./origins";
import { PagingControl } from "./paging";
import { TemplatePairsControl, TemplateValuesControl } from "./pairs";
import { SqlControl } from "./sql";
import { FlowControl, TemplateJsonControl } from "./sub-flow";
import { LongTextControl, TemplateControl, TemplateTextControl, TextControl } from "./text";
import { TimeZoneControl } from "./time-zone";
import { WebhookAuthControl } from "./webhook-auth";

/** A field whose control is not here is left out of the form, and keeps its value. */
export const CONTROLS: Partial<Record<Control, ComponentType<ControlProps>>> = {
  text: TextControl,
  "long-text": LongTextControl,
  template: TemplateControl,
  "template-text": TemplateTextControl,
  "template-pairs": TemplatePairsControl,
  "template-values": TemplateValuesControl,
  "template-body": BodyControl,
  "template-json": TemplateJsonControl,
  "template-duration": DurationControl,
  "template-sql": SqlControl,
  "template-form": FormFieldsControl,
  form: PlainFieldsControl,
  flow: FlowControl,
  number: NumberControl,
  switch: SwitchControl,
  select: SelectControl,
  "multi-select": MultiSelectControl,
  javascript: JavaScriptControl,
  jsonata: JsonataControl,
  cases: CasesControl,
  cron: CronControl,
  "time-zone": TimeZoneControl,
  connection: ConnectionControl,
  "webhook-auth": WebhookAuthControl,
  origins: OriginsControl,
  paging: PagingControl,
};
