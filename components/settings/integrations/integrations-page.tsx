"use client";

import { useQuery } from "@tanstack/react-query";
import { ErrorState, LoadingState } from "@/components/ui";
import { AgentList } from "./agent-list";
import { DaytonaKey } from "./daytona-key";
import { ModelsForm } from "./models-form";
import { integrationsQuery } from "@/components/resources/integration-queries";

export function IntegrationsPage() {
  const { data, error, refetch } = useQuery(integrationsQuery);
  if (!data)
    return error ? (
      <ErrorState title="The integrations could not be loaded" error={error} onRetry={refetch} />
    ) : (
      <LoadingState />
    );
  return (
    <>
      <DaytonaKey {...data.daytona} />
      <ModelsForm saved={data.models} />
      <AgentList agents={data.agents} />
    </>
  );
}
