"use client";

import { useQuery } from "@tanstack/react-query";
import { KeyRound, Plus } from "lucide-react";
import { useState } from "react";
import { AccountForm, Entry } from "@/components/account/account-form";
import { ROLE_LABELS, ROLE_OPTIONS } from "@/components/account/roles";
import { ShownOnce } from "@/components/account/shown-once";
import { useRole } from "@/components/account/use-role";
import { api } from "@/components/account/api";
import {
  ActionsTh,
  Button,
  confirm,
  Dialog,
  EmptyState,
  ErrorState,
  Field,
  RelativeTime,
  Select,
  Table,
  TableSkeleton,
  Td,
  Th,
  toastError,
  Tr,
} from "@/components/ui";
import type { MemberRole, Token } from "@/lib/sdk";
import { roleIncludes } from "@/lib/sdk/common";
import { SettingsCard, SettingsSection } from "../settings-section";

function NewTokenDialog({ onCreated, onClose }: Record<"onCreated" | "onClose", () => void>) {
  const own = useRole() ?? "viewer";
  const [role, setRole] = useState<MemberRole>(own === "viewer" ? "viewer" : "editor");
  const [token, setToken] = useState<string>();

  async function create({ name }: { name: string }) {
    setToken((await api.tokens.create({ name, role })).token);
    onCreated();
  }

  return (
    <Dialog open size="sm" onOpenChange={onClose} title="New token" description="It acts as you, in this project only.">
      {token ? (
        <ShownOnce
          label="Token"
          value={token}
          help="Send it as a bearer token, or set RUNNEL_TOKEN to it."
          onDone={onClose}
        />
      ) : (
        <AccountForm action="Create token" onSubmit={create}>
          <Entry label="Name" name="name" maxLength={100} placeholder="What will use it" />
          <Field label="Role" help={`${ROLE_LABELS[role].description}.`}>
            <Select
              className="h-8"
              options={ROLE_OPTIONS.filter(({ value }) => roleIncludes(own, value))}
              value={role}
              onChange={setRole}
            />
          </Field>
        </AccountForm>
      )}
    </Dialog>
  );
}

function TokenTable({ tokens, onRevoked }: { tokens: Token[]; onRevoked(): void }) {
  async function revoke({ id, name }: Token) {
    const description = "Whatever uses it is refused from now on, and so are the tokens that it made.";
    if (await confirm({ title: `Revoke ${name}?`, description, action: "Revoke", danger: true }))
      await api.tokens.revoke(id).then(
        () => onRevoked(),
        (error) => toastError(`Could not revoke ${name}`, error),
      );
  }
  return (
    <Table label="Tokens" className="min-w-160">
      <thead>
        <tr>
          <Th>Name</Th>
          <Th className="w-22">Role</Th>
          <Th className="w-36">Made by</Th>
          <Th className="w-28">Created</Th>
          <Th className="w-28">Last used</Th>
          <ActionsTh className="w-24" />
        </tr>
      </thead>
      <tbody>
        {tokens.map((token) => (
          <Tr key={token.id}>
            <Td className="font-medium">{token.name}</Td>
            <Td>{ROLE_LABELS[token.role].label}</Td>
            <Td className="text-muted">{token.maker?.name ?? "The admin token"}</Td>
            <Td className="text-xs text-faint">
              <RelativeTime at={token.createdAt} />
            </Td>
            <Td className="text-xs text-faint">
              {token.lastUsedAt ? <RelativeTime at={token.lastUsedAt} /> : "Never"}
            </Td>
            <Td className="text-right last:pr-3">
              <Button variant="ghost" size="sm" aria-label={`Revoke ${token.name}`} onClick={() => revoke(token)}>
                Revoke
              </Button>
            </Td>
          </Tr>
        ))}
      </tbody>
    </Table>
  );
}

export function TokensPage() {
  const {
    data: tokens,
    error,
    refetch,
  } = useQuery({ queryKey: ["tokens"], queryFn: ({ signal }) => api.tokens.list({ signal }) });
  const [isCreating, setCreating] = useState(false);

  function content() {
    if (error) return <ErrorState title="Could not load the tokens" error={error} onRetry={refetch} />;
    if (!tokens) return <TableSkeleton label="Loading tokens" />;
    if (tokens.length > 0) return <TokenTable tokens={tokens} onRevoked={refetch} />;
    return (
      <EmptyState
        className="py-10"
        icon={<KeyRound />}
        title="No tokens yet"
        description="Make one for each program, so that you can revoke it alone."
      />
    );
  }

  return (
    <SettingsSection
      title="API tokens"
      description="For the REST API, the SDK, and runnel pull and push. A token never has more rights than its maker."
      actions={
        <Button variant="primary" icon={<Plus />} onClick={() => setCreating(true)}>
          New token
        </Button>
      }
    >
      <SettingsCard>{content()}</SettingsCard>
      {isCreating && <NewTokenDialog onCreated={refetch} onClose={() => setCreating(false)} />}
    </SettingsSection>
  );
}
