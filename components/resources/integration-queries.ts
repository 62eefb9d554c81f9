import { queryOptions, useMutation, useQueryClient } from "@tanstack/react-query";
import { api, infoQuery } from "@/components/account/api";
import type { IntegrationChanges } from "@/lib/sdk";

export const integrationsQuery = queryOptions({
  queryKey: ["integrations"],
  queryFn: ({ signal }) => api.integrations.get({ signal }),
});

export function useIntegrationChange() {
  const client = useQueryClient();
  return useMutation({
    mutationFn: (changes: IntegrationChanges) => api.integrations.update(changes),
    onSuccess(integrations) {
      client.setQueryData(integrationsQuery.queryKey, integrations);
      // It says which runtimes the editor offers.
      void client.invalidateQueries(infoQuery);
    },
  });
}
