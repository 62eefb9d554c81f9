import { api } from "@/components/account/api";
import { LeftDrafts } from "@/components/resources/left-drafts";
import { flowDrafts } from "@/lib/editor/save/flow-saving";

export const LeftFlows = ({ id }: { id?: string }) => (
  <LeftDrafts
    id={id}
    format={flowDrafts()}
    read={api.flows.get}
    create={async (flow) => `/flows/${(await api.flows.create(flow)).id}`}
  />
);
