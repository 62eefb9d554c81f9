import type { JsonObject } from "@/lib/flow/json";
import type { Step } from "@/lib/flow/schema";
import { definitionOf } from "@/lib/steps";
import { fieldApplies, fieldsOf } from "@/lib/steps/field";
import type { FieldProblem, Row } from "./config-form";
import { CONTROLS } from "./controls";
import { KIND_FORMS } from "./kinds";

/** The fields that the form shows for this config, in the schema's order. */
export function rowsOf(step: Step, config: JsonObject): Row[] {
  return fieldsOf(definitionOf(step).config).flatMap((field) => {
    const look = KIND_FORMS[step.kind]?.fields?.[field.name];
    const Control = look?.Control ?? CONTROLS[field.control];
    const advanced = typeof look?.advanced === "function" ? look.advanced(config) : (look?.advanced ?? field.advanced);
    return Control && fieldApplies(field, config) && (look?.applies?.(config) ?? true)
      ? { ...field, ...look, advanced, Control }
      : [];
  });
}

export const concerns = ({ name, standsFor = [] }: Row, { field = "" }: FieldProblem): boolean =>
  field === name || standsFor.includes(field);
