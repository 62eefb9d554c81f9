import { useQuery, useQueryClient } from "@tanstack/react-query";
import { ChevronDown } from "lucide-react";
import { useEditor } from "@/components/editor/editor-context";
import { Setting, withNote } from "@/components/fields/setting";
import { useResources } from "@/components/resources/kinds";
import { operationQuery, operationsQuery, sourceOf } from "@/components/resources/use-operations";
import { cn, CONTROL } from "@/components/ui";
import { APPS, operationsOf } from "@/lib/apps";
import { updateStep } from "@/lib/editor";
import type { JsonObject } from "@/lib/flow/json";
import { searchOperations } from "@/lib/openapi/search";
import type { OperationSummary } from "@/lib/sdk";
import type { ConfigForm } from "../config-form";
import type { ControlProps } from "../controls/control";
import { TextControl } from "../controls/text";
import { carriedOver } from "./argument-fields";
import { SearchList } from "./search-list";

/** An app's paths end in the operation's id, and say nothing that its user needs. */
const isOfApp = ({ id, path }: OperationSummary) => path.endsWith(`#${id}`);

function Row(operation: OperationSummary) {
  const { id, summary, method, path, deprecated } = operation;
  return (
    <span className="min-w-0 flex-1">
      <span className="flex items-baseline gap-3">
        <span className={cn("truncate", deprecated && "line-through")}>{summary || id}</span>
        {summary && <span className="ml-auto max-w-1/2 shrink-0 truncate font-mono text-2xs text-faint">{id}</span>}
      </span>
      {!isOfApp(operation) && (
        <span className="block truncate font-mono text-2xs text-faint">
          {method} {path}
        </span>
      )}
    </span>
  );
}

export function OperationControl(props: ControlProps) {
  const form = props.form as ConfigForm;
  const editor = useEditor();
  const client = useQueryClient();
  const { items, isBarred } = useResources("connections");
  const source = sourceOf(items, form.config);
  const id = String(form.config.operation);
  const { data: operations, error } = useQuery(operationsQuery(source));
  const chosen = operations?.find((one) => one.id === id);
  const description = useQuery(operationQuery(chosen && source, id)).data?.description;
  if (!source && !id) return null;
  if (!source && (items || isBarred)) return <TextControl {...props} />;

  async function choose({ id: next }: OperationSummary) {
    const operation = await client.fetchQuery(operationQuery(source, next)).catch(() => null);
    const { step, config } = form;
    form.change({
      operation: next,
      ...(operation && carriedOver(operation, config.params as JsonObject, config.body)),
    });
    // A name that the palette gave the step would now say something that it does not do.
    const named = APPS.map(operationsOf).find((all) => all.some((one) => one.id === id && one.label === step.name));
    if (!named || form.written !== step.config) return;
    const name = named.find((one) => one.id === next)?.label;
    editor.edit((flow) => updateStep(flow, step.key, { name }), { quiet: true });
  }

  const isUnknown = id && operations && !chosen && !props.frame.notes?.length;
  const fault = error
    ? `The operations could not be listed. ${error.message}`
    : isUnknown && `The connection has no operation "${id}".`;
  const help = chosen && (
    <>
      {chosen.deprecated && "It is deprecated. "}
      {description !== chosen.summary && description}
      {!isOfApp(chosen) && (
        <span className="block font-mono text-2xs">
          {chosen.method} {chosen.path}
        </span>
      )}
    </>
  );
  const shown = chosen?.summary || id;
  const trigger = (
    <button
      type="button"
      aria-label={`Operation: ${shown || "none"}`}
      disabled={!operations}
      className={cn(CONTROL, "flex h-7 items-center gap-2 px-2 text-left")}
    >
      <span className={cn("flex-1 truncate", !shown && "text-faint")}>{shown || "Choose an operation"}</span>
      <ChevronDown className="text-faint" />
    </button>
  );
  return (
    <Setting {...withNote({ ...props.frame, help }, "error", fault)} group width="long">
      <SearchList
        label="Search the operations"
        trigger={trigger}
        find={(search) => searchOperations(operations ?? [], search)}
        render={Row}
        onChoose={choose}
      />
    </Setting>
  );
}
