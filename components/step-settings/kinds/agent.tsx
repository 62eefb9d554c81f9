import { useQueries, useQuery } from "@tanstack/react-query";
import { Plus } from "lucide-react";
import { useState } from "react";
import { api } from "@/components/account/api";
import { Setting } from "@/components/fields/setting";
import { useResources } from "@/components/resources/kinds";
import { NamePicker } from "@/components/resources/name-picker";
import { PageLink } from "@/components/resources/resource-select";
import { dataOf, hasOperations, operationsQuery } from "@/components/resources/use-operations";
import { Button, cn, CONTROL_GROUP, Tag } from "@/components/ui";
import type { OperationSummary } from "@/lib/sdk";
import type { AgentConfig } from "@/lib/steps/agent/config";
import { EVERY_OPERATION, isAmong } from "@/lib/steps/agent/tool-names";
import { SearchList } from "../api/search-list";
import type { KindForm } from "../config-form";
import type { ControlProps } from "../controls/control";
import { SchemaControl } from "../controls/schema";
import { TemplateControl } from "../controls/text";

type Choice = { id: string; about?: string };

const configIn = ({ config }: Pick<ControlProps, "config">) => config as unknown as AgentConfig;

const finderOf = (choices: Choice[]) => (search: string) => {
  const words = search.toLowerCase().split(/\s+/);
  return choices.filter(({ id, about = "" }) => words.every((word) => `${id} ${about}`.toLowerCase().includes(word)));
};

const showChoice = ({ id, about }: Choice) => (
  <span className="min-w-0">
    <span className="block truncate font-mono text-xs">{id}</span>
    {about && <span className="block truncate text-xs text-faint">{about}</span>}
  </span>
);

/** The provider is asked only once someone wants its list. */
function ModelControl(props: ControlProps) {
  const config = configIn(props);
  const connection = useResources("connections").items?.find(({ name }) => name === config.connection);
  const [isWanted, setWanted] = useState(false);
  const { data, error, isFetching } = useQuery({
    queryKey: ["models", connection?.id, connection?.revision, config.api],
    queryFn: () => api.connections.models(connection?.id ?? "", { api: config.api }),
    enabled: isWanted && connection !== undefined,
    staleTime: 60_000,
  });
  const problem = data?.problem ?? error?.message;
  const aside = connection && (
    <SearchList<Choice>
      label="Find a model"
      trigger={
        <Button size="sm" variant="ghost" onClick={() => setWanted(true)}>
          Choose from the list
        </Button>
      }
      note={
        problem ? `There is no list, so type the name. ${problem}` : isFetching ? "Asking the provider…" : undefined
      }
      find={finderOf((data?.models ?? []).map((id) => ({ id })))}
      render={showChoice}
      onChoose={({ id }) => props.onChange(id)}
    />
  );
  return <TemplateControl {...props} frame={{ ...props.frame, aside }} />;
}

function useToolChoices(isWanted: boolean): Choice[] {
  const tools = useResources("tools").items ?? [];
  // A name with a dot in it would be read as CONNECTION.OPERATION.
  const isUsable = ({ name }: { name: string }) => !name.includes(".");
  const apis = useResources("connections").items?.filter(hasOperations).filter(isUsable) ?? [];
  const lists = useQueries({
    queries: apis.map((one) => operationsQuery(isWanted ? one : undefined)),
    combine: dataOf<OperationSummary[]>,
  });
  return [
    ...tools.filter(isUsable).map(({ name, description }) => ({ id: name, about: description })),
    ...apis.flatMap(({ name }, at) => [
      ...(lists[at] ?? []).map(({ id, summary }) => ({ id: `${name}.${id}`, about: summary })),
      { id: `${name}.${EVERY_OPERATION}`, about: `All of ${name}, those that are added later too` },
    ]),
  ];
}

function ToolsControl(props: ControlProps) {
  const { tools } = configIn(props);
  const [isWanted, setWanted] = useState(false);
  const choices = useToolChoices(isWanted);
  const aside = <PageLink href="/settings/tools">Manage</PageLink>;
  return (
    <Setting {...props.frame} help="The model can call these, and nothing else." width="long" group aside={aside}>
      <div className={cn(CONTROL_GROUP, "flex min-h-7 flex-wrap items-center gap-1 p-0.75")}>
        {tools.map((name) => (
          <Tag key={name} text={name} onRemove={() => props.onChange(tools.filter((other) => other !== name))} />
        ))}
        <SearchList
          label="Find a tool"
          trigger={
            <button
              type="button"
              className="flex h-5 flex-1 items-center gap-1 px-1 whitespace-nowrap text-faint outline-none"
              onClick={() => setWanted(true)}
            >
              <Plus /> Add a tool
            </button>
          }
          note={choices.length === 0 ? "This project has no tools, and no connection with operations." : undefined}
          find={finderOf(choices.filter(({ id }) => !tools.includes(id)))}
          render={showChoice}
          onChoose={({ id }) => props.onChange([...tools, id])}
        />
      </div>
    </Setting>
  );
}

function AskBeforeControl(props: ControlProps) {
  const { tools, askBefore } = configIn(props);
  const within = useToolChoices(tools.some((tool) => tool.endsWith(EVERY_OPERATION))).map(({ id }) => id);
  const options = [...new Set([...tools, ...within.filter((id) => isAmong(tools, id))])].map((value) => ({ value }));
  return (
    <Setting {...props.frame} width="long">
      <NamePicker
        placeholder="Choose a tool"
        empty="Add a tool first"
        options={options}
        value={askBefore}
        onChange={props.onChange}
      />
    </Setting>
  );
}

export const agentForm: KindForm = {
  fields: {
    model: { Control: ModelControl },
    tools: {
      Control: ToolsControl,
      changes(value, config) {
        const tools = (value ?? []) as string[];
        // An operation may come back as a part of CONNECTION.*, and must not then run unasked.
        const isLeft = (name: string) => name.includes(".") || tools.includes(name);
        const askBefore = configIn({ config }).askBefore.filter(isLeft);
        return { tools: value, askBefore: askBefore.length > 0 ? askBefore : undefined };
      },
    },
    askBefore: {
      Control: AskBeforeControl,
      applies: (config) => configIn({ config }).tools.length + configIn({ config }).askBefore.length > 0,
    },
    json: { applies: ({ schema }) => schema === undefined },
    schema: { Control: SchemaControl },
  },
};
