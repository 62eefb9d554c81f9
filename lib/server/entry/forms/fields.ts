import { html } from "hono/html";
import { choicesOf, labelOf, type FormField } from "@/lib/flow/form";
import { valueAt, type JsonObject } from "@/lib/flow/json";
import { jsonToText } from "@/lib/flow/json-text";
import type { Html } from "./page";

/** What was sent, for a form that is shown again. */
export interface Filled {
  values: JsonObject;
  faults: ReadonlyMap<string, string>;
  /** A page cannot fill a file input, so a file that has come is sent again as one of these. */
  receipts?: ReadonlyMap<string, { filename: string; receipt: string }>;
}

/** No field's name begins with an underscore. */
export const receiptName = (name: string): string => `_file.${name}`;

function controlOf(field: FormField, value: string, common: Html): Html {
  const { type } = field;
  // A browser drops the line break that follows the tag, and would otherwise drop the value's own.
  if (type === "textarea") return html`<textarea ${common} rows="4">${`\n${value}`}</textarea>`;
  if (type === "checkbox")
    return html`<input ${common} type="checkbox" value="true" ${value && value !== "false" ? "checked" : ""} />`;
  if (type === "file") return html`<input ${common} type="file" />`;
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
    const kept = filled?.receipts?.get(name);
    const invalid = fault && html`aria-invalid="true" aria-describedby="${id}-fault"`;
    const common = html`id="${id}" name="${name}" ${required && !kept ? "required" : ""} ${invalid}`;
    const control = controlOf(field, jsonToText(valueAt(filled?.values, [name]) ?? ""), common);
    const labelled =
      type === "checkbox"
        ? html`<label class="tick">${control}${labelOf(field)}</label>`
        : html`<label for="${id}">${labelOf(field)} ${required ? "" : html`<small>(optional)</small>`}</label
            >${control}`;
    const note =
      kept &&
      html`<input type="hidden" name="${receiptName(name)}" value="${kept.receipt}" />
        <p class="note">${kept.filename} is attached. Choose another file to replace it.</p>`;
    return html`<div class="field">
      ${labelled} ${note} ${fault && html`<p class="fault" id="${id}-fault">${fault}</p>`}
    </div>`;
  });
