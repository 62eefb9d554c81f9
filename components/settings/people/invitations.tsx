import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { useState } from "react";
import { AccountForm, Entry } from "@/components/account/account-form";
import { ROLE_LABELS, ROLE_OPTIONS } from "@/components/account/roles";
import { ShownOnce } from "@/components/account/shown-once";
import { api, infoQuery } from "@/components/account/api";
import {
  ActionsTh,
  Button,
  Dialog,
  Field,
  formatDateTime,
  Select,
  Table,
  Td,
  Th,
  toastError,
  Tr,
} from "@/components/ui";
import type { MemberRole } from "@/lib/sdk";
import { SettingsCard, SettingsSection } from "../settings-section";
import { invitationsQuery } from "@/components/resources/people-queries";

export function InviteDialog({ onClose }: { onClose(): void }) {
  const queries = useQueryClient();
  const publicUrl = useQuery(infoQuery).data?.publicUrl;
  const [role, setRole] = useState<MemberRole>("editor");
  const [link, setLink] = useState<string>();

  async function invite({ email }: { email: string }) {
    const { path } = await api.invitations.create({ role, email: email || undefined });
    setLink((publicUrl ?? location.origin) + path);
    void queries.invalidateQueries(invitationsQuery);
  }

  return (
    <Dialog
      open
      size="sm"
      onOpenChange={onClose}
      title="Invite someone"
      description="Runnel sends no email. You get a link to pass on."
    >
      {link ? (
        <ShownOnce label="Invitation link" value={link} help="It works once, within seven days." onDone={onClose} />
      ) : (
        <AccountForm action="Create link" onSubmit={invite}>
          <Entry
            label="Email"
            name="email"
            type="email"
            required={false}
            help="Leave it empty to let whoever has the link join."
          />
          <Field label="Role" help={`${ROLE_LABELS[role].description}.`}>
            <Select className="h-8" options={ROLE_OPTIONS} value={role} onChange={setRole} />
          </Field>
        </AccountForm>
      )}
    </Dialog>
  );
}

export function Invitations() {
  const { data: invitations, refetch } = useQuery(invitationsQuery);
  const { mutate: withdraw } = useMutation({
    mutationFn: (id: string) => api.invitations.revoke(id),
    onSettled: () => refetch(),
    onError: (error) => toastError("Could not withdraw the invitation", error),
  });
  if (!invitations?.length) return null;
  return (
    <SettingsSection title="Open invitations" description="Links that nobody has used yet.">
      <SettingsCard>
        <Table label="Open invitations" className="min-w-140">
          <thead>
            <tr>
              <Th>For</Th>
              <Th className="w-28">Role</Th>
              <Th className="w-52">Expires</Th>
              <ActionsTh className="w-28" />
            </tr>
          </thead>
          <tbody>
            {invitations.map(({ id, email, role, expiresAt }) => (
              <Tr key={id}>
                <Td>{email ?? <span className="text-muted">Whoever has the link</span>}</Td>
                <Td>{ROLE_LABELS[role].label}</Td>
                <Td className="text-xs text-faint">{formatDateTime(expiresAt)}</Td>
                <Td className="text-right last:pr-3">
                  <Button variant="ghost" size="sm" onClick={() => withdraw(id)}>
                    Withdraw
                  </Button>
                </Td>
              </Tr>
            ))}
          </tbody>
        </Table>
      </SettingsCard>
    </SettingsSection>
  );
}
