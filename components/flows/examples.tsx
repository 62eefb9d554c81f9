import { ArrowRight } from "lucide-react";
import { Fragment } from "react";
import { api } from "@/components/account/api";
import { KindIcon } from "@/components/editor/kind-icon";
import { Badge, Spinner } from "@/components/ui";
import {
  CONNECTED_EXAMPLES,
  EXAMPLES,
  NETWORK_EXAMPLES,
  SUB_FLOWS,
  TOOLS,
  WAITING_EXAMPLES,
  type Example,
} from "@/examples";
import { BLANK_FLOW, useCreateFlow } from "./use-flow-actions";

const BLANK = {
  ...BLANK_FLOW,
  name: "Blank canvas",
  description: "Only a trigger. Add steps from the palette and wire them.",
};

const flowOf = (example: Example) => (example === BLANK ? BLANK_FLOW : example);

/** Makes the tools that an example names and the flows that it calls, and puts the flows' ids in. */
async function withItsParts(example: object): Promise<object> {
  let text = JSON.stringify(example);
  for (const [name, flow] of Object.entries(SUB_FLOWS)) {
    if (!text.includes(`"${name}"`)) continue;
    const { id } = await api.flows.create(flow);
    await api.flows.publish(id);
    text = text.replaceAll(`"${name}"`, `"${id}"`);
  }
  for (const { code, ...tool } of TOOLS.filter(({ name }) => text.includes(`"${name}"`))) {
    if ((await api.tools.list()).data.some(({ name }) => name === tool.name)) continue;
    const { id: scriptId } = await api.automate.scripts.create({ name: tool.name, code });
    await api.tools.create({ ...tool, type: "script", scriptId });
  }
  return JSON.parse(text) as object;
}

/** Each card makes a copy of its example and opens it. */
export function Examples() {
  const { create, pending } = useCreateFlow(withItsParts);
  return (
    <ul aria-label="Examples" className="grid grid-cols-[repeat(auto-fill,minmax(14rem,1fr))] gap-3">
      {[BLANK, ...EXAMPLES, ...WAITING_EXAMPLES, ...NETWORK_EXAMPLES, ...CONNECTED_EXAMPLES].map((example) => (
        <li key={example.name}>
          <button
            type="button"
            onClick={() => create(flowOf(example))}
            className="group flex size-full flex-col rounded-lg border bg-surface p-3.5 text-left shadow-card transition-colors hover:border-accent/60"
          >
            <span className="mb-3 flex w-full items-center">
              {example.steps.slice(0, 5).map(({ kind }, at) => (
                <Fragment key={at}>
                  {at > 0 && <span className="h-px w-3 bg-line-strong" />}
                  <KindIcon kind={kind} className="size-6" />
                </Fragment>
              ))}
              <span className="ml-auto text-accent">
                {pending === flowOf(example) ? (
                  <Spinner />
                ) : (
                  <ArrowRight className="opacity-0 transition-opacity group-hover:opacity-100" />
                )}
              </span>
            </span>
            <span className="flex items-center gap-2 font-medium">
              {example.name}
              {NETWORK_EXAMPLES.includes(example) && <Badge>Needs an address</Badge>}
              {CONNECTED_EXAMPLES.includes(example) && <Badge>Needs connections</Badge>}
            </span>
            <span className="mt-0.5 text-xs leading-4.5 text-muted">{example.description}</span>
          </button>
        </li>
      ))}
    </ul>
  );
}
