import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { api } from "@/components/account/api";
import { useSignedIn } from "@/components/account/session";
import { useHasRole } from "@/components/account/use-role";
import { usersQuery } from "@/components/resources/people-queries";
import { Badge, Button, Notice, toast, toastError } from "@/components/ui";
import { hasLostRights, personOf } from "@/lib/flow/run-as";
import { useLive } from "./use-live";

/** The person whom the live version runs as, if it is one. `person` is absent when they have left. */
export function useRunsAs(flowId: string) {
  const { publication, version } = useLive(flowId);
  const userId = version && personOf(version.flow, publication?.publisherId ?? null);
  const { data: people } = useQuery({ ...usersQuery, enabled: !!userId });
  if (!version || !userId || !people) return undefined;
  const person = people.find(({ id }) => id === userId);
  const { flow } = version;
  return { person, isChosen: typeof flow.runAs === "object", hasLostRights: hasLostRights(flow, person?.role) };
}

/** Says whom the live version runs as, when that is somebody else, and offers to take it over. */
export function RunsAsNotice({ flowId }: { flowId: string }) {
  const client = useQueryClient();
  const runsAs = useRunsAs(flowId);
  const myId = useSignedIn(({ user }) => user?.id);
  const mayTakeOver = useHasRole(runsAs?.isChosen ? "owner" : "editor");
  const { mutate, isPending } = useMutation({
    mutationFn: () => api.flows.takeOver(flowId),
    onSuccess: () => (toast.success("The live version runs as you"), client.invalidateQueries({ queryKey: ["flows"] })),
    onError: (error) => toastError("Could not take the flow over", error),
  });
  if (!runsAs || runsAs.person?.id === myId) return null;
  const { person, isChosen, hasLostRights } = runsAs;
  const canOffer = mayTakeOver && (hasLostRights || !isChosen);
  return (
    <Notice
      tone={hasLostRights ? "warning" : undefined}
      action={
        canOffer && (
          <Button size="sm" loading={isPending} onClick={() => mutate()}>
            Take over
          </Button>
        )
      }
    >
      {person
        ? `It runs as ${person.name}, with the rights of ${person.role === "viewer" ? "a" : "an"} ${person.role}.`
        : "It runs as someone who has left the project, and so has only the public's rights."}
    </Notice>
  );
}

export const RightsLost = () => (
  <Badge
    tone="danger"
    className="relative"
    title="The person that it runs as has left or become a viewer. Take it over under Versions."
  >
    Rights lost
  </Badge>
);
