import { useQuery } from "@tanstack/react-query";
import { useEditorState } from "@/components/editor/editor-context";
import { flowQuery } from "@/components/account/api";
import { Badge } from "@/components/ui";

/** The open flow as the server has it, with what is published. */
export const useSavedFlow = () => useQuery(flowQuery(useEditorState((state) => state.flowId)));

export const LiveBadge = ({ isLive }: { isLive: boolean }) => (
  <Badge tone={isLive ? "success" : "neutral"} icon={<span className="size-1.5 rounded-full bg-current" />}>
    {isLive ? "Live" : "Not live"}
  </Badge>
);
