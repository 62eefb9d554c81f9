"use client";

import { useCallback, useMemo, useState } from "react";
import { DataView, isContainer, type FieldNote } from "@/components/data-view";
import { Button, EmptyState, LoadingState, Notice } from "@/components/ui";
import { writePath } from "@/lib/editor/completion/notation";
import type { JsonObject, Path } from "@/lib/flow/json";
import type { Language } from "@/lib/script/job";
import type { SeenValue, Variable } from "@/lib/script/probe";
import { goToOrigin } from "./commands";
import { fieldNote } from "./field-note";
import { useDebugger, useDebugging } from "./use-debugging";

const SCOPES = { local: "Local", closure: "Closure", script: "Script" };
const TITLE = <h3 className="pr-1 pl-1.5 font-medium">Variables</h3>;

const isFunction = ({ type }: Variable) => Number(/^(async)?function$/i.test(type));

/** Data comes ahead of functions. */
const byScope = (variables: readonly Variable[]): JsonObject =>
  Object.fromEntries(
    Object.entries(SCOPES).flatMap(([scope, title]) => {
      const own = variables.filter((one) => one.scope === scope).sort((a, b) => isFunction(a) - isFunction(b));
      return own.length > 0 ? [[title, Object.fromEntries(own.map(({ name, json }) => [name, json]))]] : [];
    }),
  );

/** The chosen frame's variables. A value that was cut can be read again with more room. */
export function Variables({ language }: { language: Language }) {
  const debugging = useDebugging();
  const state = useDebugger((all) => all.state);
  const given = useDebugger((all) => all.state?.stack[all.frame]?.variables);
  const [longer, setLonger] = useState<{ of?: unknown; values: Map<Variable, SeenValue> }>({ values: new Map() });
  const variables = useMemo(() => given?.map((one) => ({ ...one, ...longer.values.get(one) })) ?? [], [given, longer]);
  const value = useMemo(() => byScope(variables), [variables]);
  const format = useCallback((path: Path) => writePath(path.length > 1 ? path.slice(1) : path, language), [language]);
  const trace = useCallback(
    (path: Path) => path.length > 1 && goToOrigin(debugging, path.slice(1), format(path)),
    [debugging, format],
  );
  const noteOf = useCallback(
    ([title, name, ...rest]: Path): FieldNote | undefined => {
      const variable = variables.find((one) => one.name === name && SCOPES[one.scope] === title);
      if (!variable) return undefined;
      const { json, text, inputPath } = variable;
      const note = fieldNote(variable, rest);
      if (rest.length > 0) return note;
      return {
        ...note,
        text: note.isStandIn?.([]) || (!isContainer(json) && typeof json !== "string") ? text : undefined,
        label: inputPath && inputPath.length > 1 ? writePath(inputPath, language) : undefined,
      };
    },
    [variables, language],
  );

  async function showMore(cut: readonly Variable[]) {
    const values = new Map<Variable, SeenValue>();
    for (const variable of cut) {
      const { value: seen } = await debugging.look([variable.name]);
      if (seen) values.set(variable, { ...seen, cut: seen.cut, standIns: seen.standIns });
    }
    setLonger({ of: given, values });
  }

  if (!state) return <LoadingState label="Reading the variables" />;
  if (state.problem)
    return (
      <Notice tone="warning" className="m-2">
        {state.problem}
      </Notice>
    );
  if (variables.length === 0)
    return <EmptyState title="No variables yet" description="They show here as the script declares them." />;
  const cuts = variables.filter(({ cut }) => cut);
  return (
    <div className="flex h-full flex-col">
      <DataView
        label="Variables"
        title={TITLE}
        openDepth={1}
        formatPath={format}
        onTrace={trace}
        className="flex-1"
        {...{ value, noteOf }}
      />
      {cuts.length > 0 && (
        <div className="flex min-h-7 shrink-0 items-center gap-2 border-t pr-1 pl-3 text-2xs text-faint">
          <ul aria-label="Left out" tabIndex={0} className="my-1 max-h-8 flex-1 overflow-y-auto leading-4 focus-inset">
            {cuts.map(({ name, cut }) => (
              <li key={name}>
                <code className="mr-1 text-muted">{name}</code> {cut}
              </li>
            ))}
          </ul>
          {longer.of !== given && (
            <Button size="sm" variant="ghost" onClick={() => showMore(given?.filter(({ cut }) => cut) ?? [])}>
              Show more
            </Button>
          )}
        </div>
      )}
    </div>
  );
}
