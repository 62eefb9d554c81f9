import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { api } from "@/components/account/api";
import { useSignedIn } from "@/components/account/session";
import { useHasRole } from "@/components/account/use-role";
import { usersQuery } from "@/components/resources/people-queries";
import { Button, Notice, toast, toastError } from "@/components/ui";
import { useLive } from "./use-live";

/** The person whom the live version runs as, if it is one. `person` is absent when they have left. */
export function useRunsAs(flowId: string) {
  const { publication, version } = useLive(flowId);
  const runAs = version?.flow.runAs;
  const isChosen = typeof runAs === "object";
  const userId = !version || runAs === "public" ? null : isChosen ? runAs.userId : publication?.publisherId;
  const { data: people } = useQuery({ ...usersQuery, enabled: !!userId });
  if (!userId || !people) return undefined;
  const person = people.find(({ id }) => id === userId);
  // Publishing takes an editor, but a viewer may have been chosen.
  return { person, isChosen, hasLostRights: !person || (person.role === "viewer" && !isChosen) };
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
