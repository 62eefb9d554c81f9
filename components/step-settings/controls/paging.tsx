import { Setting } from "@/components/fields/setting";
import { Select } from "@/components/ui";
import { isJsonObject, type Json, type JsonObject } from "@/lib/flow/json";
import { refusalOf } from "@/components/fields/refusal";
import { DEFAULT_MAX_PAGES, pagingSchema, type Paging } from "@/lib/steps/http/paging-config";
import type { ControlProps } from "./control";
import { NumberControl } from "./number";
import { TextControl } from "./text";

type Field = [name: "from" | "param", label: string, placeholder: string, help: string];

const IN_BODY = "In the query. For a field of the body, write body.NAME.";
const FIELDS: Record<Paging["type"], Field[]> = {
  link: [],
  url: [["from", "Next URL at", "e.g. links.next", "Its path in an answer."]],
  cursor: [
    ["from", "Next cursor at", "e.g. meta.next_cursor", "Its path in an answer. The last item's id is data[-1].id."],
    ["param", "Send it as", "e.g. cursor", IN_BODY],
  ],
  page: [["param", "Send the number as", "page", `${IN_BODY} It starts at 1, or at the value that you give it there.`]],
  offset: [["param", "Send the offset as", "offset", IN_BODY]],
};

const CHOICES = [
  { value: "none", label: "Only the first", description: "One request" },
  { value: "link", label: "All, by the Link header", description: "As GitHub and Shopify have it" },
  { value: "url", label: "All, by a URL in the answer", description: "As Microsoft Graph has it" },
  { value: "cursor", label: "All, by a cursor", description: "As Slack, Stripe and Google have it" },
  { value: "page", label: "All, by page number", description: "1, 2, 3, until a page is empty" },
  { value: "offset", label: "All, by offset", description: "Skips the items so far, until a page is empty" },
] as const;

export function PagingControl({ frame, value, onChange }: ControlProps) {
  const written: JsonObject = isJsonObject(value) ? value : {};
  const type = pagingSchema.shape.type.safeParse(written.type).data;
  const save = (fields: Record<string, Json | undefined>) =>
    onChange(Object.fromEntries(Object.entries(fields).filter(([, one]) => one !== undefined)) as JsonObject);
  const part = (name: keyof Paging, label: string, help?: string) => ({
    frame: { label, help },
    value: written[name],
    onChange: (next: Json | undefined) =>
      refusalOf(pagingSchema.shape[name], next) ?? save({ ...written, [name]: next }),
  });
  const { items, maxPages } = written;
  return (
    <div className="flex basis-full flex-wrap items-start gap-x-3 gap-y-4">
      <Setting {...frame} width="long" help={type && "The output is one list, with the items of every page."}>
        <Select
          options={CHOICES}
          value={type ?? "none"}
          onChange={(next) => (next === "none" ? onChange(undefined) : save({ type: next, items, maxPages }))}
        />
      </Setting>
      {type && (
        <>
          <TextControl
            {...part("items", "Items at", "The list's path in an answer. Leave it empty if the answer is the list.")}
            placeholder="e.g. data"
          />
          {FIELDS[type].map(([name, label, placeholder, help]) => (
            <TextControl key={name} {...part(name, label, help)} placeholder={placeholder} />
          ))}
          <NumberControl {...part("maxPages", "Most pages", "More fail the step.")} initial={DEFAULT_MAX_PAGES} />
        </>
      )}
    </div>
  );
}
