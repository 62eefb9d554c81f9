import { useState } from "react";
import { JsonEditor, TemplateInput } from "@/components/code-editor";
import { Segmented } from "@/components/ui";
import { isJsonObject, jsonEqual, type Json } from "@/lib/flow/json";
import { Setting, withNote } from "@/components/fields/setting";
import {
  bodyAsFields,
  bodyAsJson,
  bodyAsText,
  bodyAsValue,
  bodyFault,
  bodyFromFields,
  bodyFromJson,
  hasFields,
  labelNote,
} from "../text/body";
import type { ControlProps } from "./control";
import { PairRows } from "./pairs";

type View = "fields" | "json" | "template";

const VIEWS: { value: View; label: string; shows(body: Json): boolean; help: string }[] = [
  { value: "fields", label: "Fields", shows: hasFields, help: "" },
  {
    value: "json",
    label: "JSON",
    shows: () => true,
    help: 'A string that is one placeholder, as in "{{input.id}}", keeps its type.',
  },
  {
    value: "template",
    label: "Template",
    shows: (body) => typeof body === "string",
    help: "One placeholder, or text with placeholders. In JSON, one outside quotes keeps its type.",
  },
];

function usualView(body: Json | undefined): View {
  if (typeof body === "string") return "template";
  const isFlat = (object: object) => Object.values(object).every((item) => typeof item !== "object" || item === null);
  return body === undefined || (isJsonObject(body) && isFlat(body)) ? "fields" : "json";
}

export function BodyControl(props: ControlProps) {
  const { frame, initial, config, placeholder, allowsSecrets, draftId, onChange } = props;
  const body = props.value === undefined ? initial : props.value;
  const [chosen, setChosen] = useState(() => usualView(body));
  // A body that has no fields is put aside while Fields is looked at, and comes back if none was added.
  const [aside, setAside] = useState<Json>();
  const isStructured = ["json", "form", "multipart"].includes(String(config?.bodyType));
  const fits = body === undefined || VIEWS.some(({ value, shows }) => value === chosen && shows(body));
  const view = isStructured ? (fits ? chosen : usualView(body)) : "template";
  const text = body === undefined ? "" : bodyAsText(body);
  // Where there is a default, removing the body would bring that back.
  const empty = initial === undefined ? undefined : "";

  function switchTo(next: View) {
    setChosen(next);
    const from = aside !== undefined && jsonEqual(body, {}) ? aside : body;
    const converted = from === undefined ? from : (next === "template" ? bodyAsText : bodyAsValue)(from);
    const isPutAside = next === "fields" && converted !== undefined && !hasFields(converted);
    setAside(isPutAside ? from : undefined);
    onChange(isPutAside ? {} : converted);
  }

  const note = view === "template" && config ? labelNote(text, config) : undefined;
  const views = isStructured && (
    <Segmented
      size="sm"
      label={`Write the ${frame.label.toLowerCase()} as`}
      options={VIEWS}
      value={view}
      onChange={switchTo}
    />
  );
  return (
    <Setting
      {...withNote(frame, "warning", isStructured && view === "template" && bodyFault(text))}
      group
      help={frame.help ?? note ?? (isStructured && VIEWS.find(({ value }) => value === view)?.help)}
      aside={
        <>
          {views}
          {frame.aside}
        </>
      }
    >
      {view === "fields" && (
        <PairRows
          {...props}
          placeholder={undefined}
          allTyped
          notation={{ write: bodyAsFields, read: bodyFromFields }}
        />
      )}
      {view === "json" && (
        <JsonEditor
          templates
          notation={{ write: bodyAsJson, read: bodyFromJson }}
          label={frame.label}
          lines={{ min: 4, max: 20 }}
          draftId={draftId}
          value={body === "" ? undefined : body}
          onChange={(next) => onChange(next === undefined ? empty : next)}
        />
      )}
      {view === "template" && (
        <TemplateInput
          multiline
          label={frame.label}
          {...{ placeholder, allowsSecrets }}
          value={text}
          onChange={(next) => onChange(next || empty)}
        />
      )}
    </Setting>
  );
}
