"use client";

import { KeyRound, LogOut } from "lucide-react";
import { useState } from "react";
import { Dialog, Menu, MenuItem, MenuLabel, MenuSeparator, toast, toastError } from "@/components/ui";
import { AccountForm, Entry } from "./account-form";
import { NewPasswordEntry } from "./forms";
import { account, signOut, useSignedIn } from "./session";

function PasswordDialog({ email, onClose }: { email: string; onClose(): void }) {
  return (
    <Dialog
      open
      size="sm"
      onOpenChange={onClose}
      title="Change password"
      description="This signs you out everywhere else."
    >
      <AccountForm<"currentPassword" | "newPassword">
        action="Change password"
        onSubmit={async (passwords) => {
          await account.changePassword(passwords);
          toast.success("Your password is changed");
          onClose();
        }}
      >
        {/* Tells a password manager which entry to update. */}
        <input hidden readOnly autoComplete="username" value={email} />
        <Entry label="Current password" name="currentPassword" type="password" autoComplete="current-password" />
        <NewPasswordEntry label="New password" name="newPassword" />
      </AccountForm>
    </Dialog>
  );
}

export function UserMenu() {
  const user = useSignedIn((state) => state.user);
  const [isChanging, setChanging] = useState(false);
  if (!user) return <div className="flex-1" />;
  const trigger = (
    <button
      type="button"
      aria-label={`Account of ${user.name}`}
      className="flex h-8 min-w-0 items-center gap-2 rounded-md px-2 font-medium text-muted hover:bg-hover hover:text-fg aria-expanded:bg-active lg:flex-1"
    >
      <span className="grid size-5 shrink-0 place-items-center rounded-full bg-accent-soft text-2xs text-accent uppercase">
        {[...user.name][0]}
      </span>
      <span className="truncate max-lg:hidden">{user.name}</span>
    </button>
  );
  return (
    <>
      <Menu align="start" trigger={trigger}>
        <MenuLabel>{user.email}</MenuLabel>
        <MenuItem icon={<KeyRound />} onSelect={() => setChanging(true)}>
          Change password
        </MenuItem>
        <MenuSeparator />
        <MenuItem
          icon={<LogOut />}
          onSelect={() => signOut().catch((error) => toastError("Could not sign out", error))}
        >
          Sign out
        </MenuItem>
      </Menu>
      {isChanging && <PasswordDialog email={user.email} onClose={() => setChanging(false)} />}
    </>
  );
}
