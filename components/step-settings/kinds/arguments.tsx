import { X } from "lucide-react";
import { useMemo } from "react";
import { TemplateInput } from "@/components/code-editor";
import { Setting, withNote } from "@/components/fields/setting";
import { IconButton } from "@/components/ui";
import { analyse } from "@/lib/editor/completion/analyse";
import { mainOf, type MainParameter } from "@/lib/editor/completion/signature";
import { MAX_ANALYSED_CHARS } from "@/lib/editor/hints";
import { isJsonObject, type Json } from "@/lib/flow/json";
import type { CodeConfig } from "@/lib/steps/code/config";
import type { ControlProps } from "../controls/control";
import { TemplateValuesControl } from "../controls/pairs";
import { TypeTag } from "../controls/value";
import { readValue, writeValue } from "../text/values";
import { useTyped } from "../use-typed";

const HELP = "An empty one takes the field of its name from the previous step's output, or else from the variables.";

/** The rows of the form: the parameters, and then any value that was given to one that is gone. */
type Row = Pick<MainParameter, "name" | "type" | "initial" | "isOptional"> & { isUnknown?: boolean };

const isText = (row?: Row) => /^(string|str)$/.test(row?.type ?? "");

function ParameterRows({ parameters, ...props }: ControlProps & { parameters: Row[] }) {
  const rowOf = (name: string) => parameters.find((row) => row.name === name);
  // For a parameter declared as text, 007 and true are text too.
  const read = (name: string, text: string) => (isText(rowOf(name)) && !text.startsWith('"') ? text : readValue(text));
  const write = (name: string, value: Json) =>
    typeof value === "string" && /^.+$/.test(value) && read(name, value) === value ? value : writeValue(value) || '""';
  const { typed, refusal, type } = useTyped<Map<string, string>>(props, {
    write: (value) =>
      new Map(Object.entries(isJsonObject(value) ? value : {}).map(([name, one]) => [name, write(name, one)])),
    read: (texts) => Object.fromEntries([...texts].flatMap(([name, text]) => (text ? [[name, read(name, text)]] : []))),
  });
  const change = (name: string, text: string) => type(new Map(typed).set(name, text));
  const unknown = [...typed].flatMap(([name, text]): Row[] =>
    text && !rowOf(name) ? [{ name, isOptional: true, isUnknown: true }] : [],
  );

  return (
    <Setting {...withNote(props.frame, "error", refusal)} group>
      <div role="group" aria-label={props.frame.label} className="flex flex-col gap-1">
        {[...parameters, ...unknown].map((row) => {
          const { name, initial, isOptional, isUnknown } = row;
          const text = typed.get(name) ?? "";
          const fallback = initial ? `, or else ${initial}` : isOptional ? ", if there is one" : "";
          return (
            <div key={name} className="flex items-start gap-1">
              <div className="w-[32%] max-w-56 shrink-0 truncate font-mono text-xs leading-7" title={row.type}>
                {name}
                {row.type && <span className="text-faint">: {row.type}</span>}
                {isUnknown && <span className="font-sans text-warning"> is not a parameter</span>}
              </div>
              <TemplateInput
                label={name}
                placeholder={`The field ${name}${fallback}`}
                className="min-w-0 flex-1"
                value={text}
                onChange={(next) => change(name, next)}
              />
              {isUnknown ? (
                <IconButton label={`Remove ${name}`} icon={<X />} className="mx-3.5" onClick={() => change(name, "")} />
              ) : isText(row) ? (
                <span className="w-14 shrink-0" />
              ) : (
                <TypeTag isTemplate text={text} onChange={(next) => change(name, next)} />
              )}
            </div>
          );
        })}
        {parameters.length === 0 && <p className="text-xs leading-7 text-faint">main has no parameters yet.</p>}
      </div>
    </Setting>
  );
}

/** A row for each parameter of `main`. Where any name will do, or the signature is not known, names are typed. */
export function ArgumentsControl({ script, ...props }: ControlProps & { script: CodeConfig }) {
  const { code, language, codeFrom } = script;
  const isKnown = codeFrom == null && code.length <= MAX_ANALYSED_CHARS;
  const main = useMemo(() => (isKnown ? mainOf(analyse(code, language)) : undefined), [isKnown, code, language]);
  const frame = { ...props.frame, label: "Arguments", help: HELP };
  if (main && !main.takesRest) return <ParameterRows {...props} frame={frame} parameters={main.parameters} />;
  const names = main?.parameters.map(({ name }) => name).join(", ");
  const help = names ? `main takes ${names} and any other name.` : "Values for main, by name.";
  return <TemplateValuesControl {...props} frame={{ ...frame, help }} />;
}
