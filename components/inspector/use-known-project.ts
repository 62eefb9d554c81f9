import { useQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import { useShallow } from "zustand/react/shallow";
import { useSignedIn } from "@/components/account/session";
import { useEditorState } from "@/components/editor/editor-context";
import { useResources } from "@/components/resources/kinds";
import { infoQuery } from "@/components/account/api";
import { allSteps } from "@/lib/flow/graph";
import { cached } from "@/lib/flow/lazy";
import type { Flow } from "@/lib/flow/schema";
import { useTesting } from "./use-testing";

const runsSavedScripts = cached((flow: Flow) => allSteps(flow).some(({ step }) => step.config.scriptId != null));

/** Reads the saved scripts and connections that the flow uses, so that the preview need not ask the server. */
export function useKnownProject() {
  const { store } = useTesting();
  const hasScripts = useEditorState(({ flow }) => runsSavedScripts(flow));
  const hasConnections = useEditorState(({ flow }) => !!flow.connections?.length);
  const { items: scripts } = useResources("scripts", hasScripts);
  const { items: connections } = useResources("connections", hasConnections);
  const scriptQuotaMs = useQuery(infoQuery).data?.scriptQuotaMs;
  const user = useSignedIn(
    useShallow(({ user, project }) => user && project && { ...user, role: project.role, projectId: project.id }),
  );
  useEffect(
    () => store.setState({ project: { scripts, connections, scriptQuotaMs, user } }),
    [store, scripts, connections, scriptQuotaMs, user],
  );
}
