import { html } from "hono/html";
import { choicesOf, labelOf, type FormField } from "@/lib/flow/form";
import { valueAt, type JsonObject } from "@/lib/flow/json";
import { jsonToText } from "@/lib/flow/json-text";
import type { Html } from "./page";

/** What was sent, for a form that is shown again. */
export interface Filled {
  values: JsonObject;
  faults: ReadonlyMap<string, string>;
}

function controlOf(field: FormField, value: string, common: Html): Html {
  const { type } = field;
  // A browser drops the line break that follows the tag, and would otherwise drop the value's own.
  if (type === "textarea") return html`<textarea ${common} rows="4">${`\n${value}`}</textarea>`;
  if (type === "checkbox") return html`<input ${common} type="checkbox" value="true" ${value && "checked"} />`;
  if (type !== "select")
    return html`<input ${common} type="${type}" value="${value}" ${type === "number" ? "step=any" : ""} />`;
  const options = choicesOf(field).map(
    (choice) => html`<option value="${choice}" ${choice === value ? "selected" : ""}>${choice}</option>`,
  );
  return html`<select ${common}>
    <option value="">Choose…</option>
    ${options}
  </select>`;
}

export const formFields = (fields: readonly FormField[], filled?: Filled): Html[] =>
  fields.map((field, at) => {
    const { name, type, required } = field;
    const [id, fault] = [`field-${at}`, filled?.faults.get(name)];
    const invalid = fault && html`aria-invalid="true" aria-describedby="${id}-fault"`;
    const common = html`id="${id}" name="${name}" ${required ? "required" : ""} ${invalid}`;
    const control = controlOf(field, jsonToText(valueAt(filled?.values, [name]) ?? ""), common);
    const labelled =
      type === "checkbox"
        ? html`<label class="tick">${control}${labelOf(field)}</label>`
        : html`<label for="${id}">${labelOf(field)} ${required ? "" : html`<small>(optional)</small>`}</label
            >${control}`;
    return html`<div class="field">${labelled} ${fault && html`<p class="fault" id="${id}-fault">${fault}</p>`}</div>`;
  });
