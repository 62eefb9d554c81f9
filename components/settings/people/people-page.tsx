"use client";

import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { UserMinus, UserPlus } from "lucide-react";
import { useState } from "react";
import { ROLE_LABELS, ROLE_OPTIONS } from "@/components/account/roles";
import { checkSession, useSignedIn } from "@/components/account/session";
import { useHasRole } from "@/components/account/use-role";
import { api } from "@/components/account/api";
import {
  ActionsTh,
  Badge,
  Button,
  ErrorState,
  IconButton,
  RelativeTime,
  Select,
  Table,
  TableSkeleton,
  Td,
  Th,
  toastError,
  Tr,
} from "@/components/ui";
import type { MemberRole, User } from "@/lib/sdk";
import { roleIncludes } from "@/lib/sdk/common";
import { SettingsCard, SettingsSection } from "../settings-section";
import { Invitations, InviteDialog } from "./invitations";
import { LoseRightsDialog, type RightsLoss } from "./lose-rights-dialog";
import { usersQuery } from "@/components/resources/people-queries";

function PersonRow({ person, mayChange }: { person: User; mayChange: boolean }) {
  const { id, name, email, role, joinedAt } = person;
  const queries = useQueryClient();
  const isMe = useSignedIn(({ user }) => user?.id === id);
  const [loss, setLoss] = useState<RightsLoss>();
  const { mutate } = useMutation({
    mutationFn: (work: () => Promise<unknown>) => work(),
    onError: (error) => toastError("Nothing was changed", error),
  });
  const thenRefresh = (change: () => Promise<unknown>) => async () => {
    await change();
    await checkSession();
    await queries.invalidateQueries({ queryKey: ["people"] });
  };

  async function setRole(next: MemberRole) {
    const apply = thenRefresh(() => api.users.setRole(id, next));
    const flows = roleIncludes(next, role) ? [] : await api.users.flows(id);
    if (!isMe && flows.length === 0) return apply();
    const asRole = `${next === "viewer" ? "a" : "an"} ${next}`;
    const question = isMe
      ? { title: "Stop being an owner?", description: "Only another owner can undo this.", action: "Change my role" }
      : { title: `Make ${name} ${asRole}?`, description: "Their tokens lose rights too.", action: "Change role" };
    setLoss({ ...question, flows, rightsLeft: `${asRole}'s rights`, isMe, apply });
  }

  async function remove() {
    setLoss({
      title: `Remove ${name} from this project?`,
      description: "Their tokens and invitation links stop working at once.",
      action: "Remove",
      flows: await api.users.flows(id),
      rightsLeft: "the public's rights",
      isMe,
      apply: thenRefresh(() => api.users.remove(id)),
    });
  }

  return (
    <Tr>
      <Td className="font-medium">
        {name} {isMe && <Badge className="ml-1">You</Badge>}
      </Td>
      <Td className="text-muted">{email}</Td>
      <Td>
        {mayChange ? (
          <Select
            label={`Role of ${name}`}
            variant="ghost"
            className="-ml-2"
            options={ROLE_OPTIONS}
            value={role}
            onChange={(next) => mutate(() => setRole(next))}
          />
        ) : (
          ROLE_LABELS[role].label
        )}
      </Td>
      <Td className="text-xs text-faint">
        <RelativeTime at={joinedAt} />
      </Td>
      <Td className="text-right text-clip last:pr-3">
        {mayChange && (
          <IconButton
            label={`Remove ${name}`}
            icon={<UserMinus />}
            className="align-middle"
            onClick={() => mutate(remove)}
          />
        )}
        {loss && <LoseRightsDialog loss={loss} onClose={() => setLoss(undefined)} />}
      </Td>
    </Tr>
  );
}

function People({ isOwner }: { isOwner: boolean }) {
  const { data: people, error, refetch } = useQuery(usersQuery);
  if (error) return <ErrorState title="Could not load the people" error={error} onRetry={refetch} />;
  if (!people) return <TableSkeleton label="Loading people" />;
  const hasOneOwner = people.filter(({ role }) => role === "owner").length === 1;
  return (
    <Table label="People" className="min-w-140">
      <thead>
        <tr>
          <Th>Name</Th>
          <Th>Email</Th>
          <Th className="w-28">Role</Th>
          <Th className="w-28">Joined</Th>
          <ActionsTh />
        </tr>
      </thead>
      <tbody>
        {people.map((person) => (
          <PersonRow key={person.id} person={person} mayChange={isOwner && !(hasOneOwner && person.role === "owner")} />
        ))}
      </tbody>
    </Table>
  );
}

export function PeoplePage() {
  const isOwner = useHasRole("owner");
  const [isInviting, setInviting] = useState(false);
  return (
    <>
      <SettingsSection
        title="People"
        description="Who is in this project. A change of role takes effect at once, for their tokens and published flows too."
        actions={
          isOwner && (
            <Button variant="primary" icon={<UserPlus />} onClick={() => setInviting(true)}>
              Invite
            </Button>
          )
        }
      >
        <SettingsCard>
          <People isOwner={isOwner} />
        </SettingsCard>
      </SettingsSection>
      {isOwner && <Invitations />}
      {isInviting && <InviteDialog onClose={() => setInviting(false)} />}
    </>
  );
}
