import { useQuery } from "@tanstack/react-query";
import { flowQuery } from "@/components/account/api";
import { versionQuery } from "./queries";

/** What is published of a flow. Each part is absent until it has loaded. */
export function useLive(flowId: string) {
  const summary = useQuery(flowQuery(flowId)).data;
  const publication = summary?.published ?? undefined;
  const { data } = useQuery({ ...versionQuery(flowId, publication?.version ?? 0), enabled: !!publication });
  return { summary, publication, version: publication && data };
}
