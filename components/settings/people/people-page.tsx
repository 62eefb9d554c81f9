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
  confirm,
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
import { SettingsCard, SettingsSection } from "../settings-section";
import { Invitations, InviteDialog } from "./invitations";
import { usersQuery } from "@/components/resources/people-queries";

function PersonRow({ person, mayChange }: { person: User; mayChange: boolean }) {
  const { id, name, email, role, joinedAt } = person;
  const queries = useQueryClient();
  const isMe = useSignedIn(({ user }) => user?.id === id);
  const { mutate } = useMutation({
    mutationFn: (change: () => Promise<unknown>) => change(),
    onSuccess: () => checkSession().then(() => queries.invalidateQueries({ queryKey: ["people"] })),
    onError: (error) => toastError("Nothing was changed", error),
  });

  async function setRole(next: MemberRole) {
    const question = { title: "Stop being an owner?", description: "Only another owner can undo this." };
    if (!isMe || (await confirm({ ...question, action: "Change my role", danger: true })))
      mutate(() => api.users.setRole(id, next));
  }

  async function remove() {
    const description =
      "Their tokens and invitation links stop working at once. Flows that run as them go on, with only the public's rights, until someone publishes them again.";
    if (await confirm({ title: `Remove ${name} from this project?`, description, action: "Remove", danger: true }))
      mutate(() => api.users.remove(id));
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
            onChange={setRole}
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
          <IconButton label={`Remove ${name}`} icon={<UserMinus />} className="align-middle" onClick={remove} />
        )}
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
