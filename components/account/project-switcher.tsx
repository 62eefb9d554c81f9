"use client";

import { ChevronsUpDown, Folder, Plus } from "lucide-react";
import { useState } from "react";
import { api } from "./api";
import { Dialog, Menu, MenuItem, MenuLabel, MenuSeparator } from "@/components/ui";
import { DEFAULT_PROJECT_ID } from "@/lib/sdk/access";
import { AccountForm, Entry } from "./account-form";
import { switchProject } from "./open-project";
import { ROLE_LABELS } from "./roles";
import { useSignedIn } from "./session";

export function ProjectSwitcher() {
  const { project, projects } = useSignedIn();
  const [isCreating, setCreating] = useState(false);
  const mayCreate = projects.some(({ id, role }) => id === DEFAULT_PROJECT_ID && role === "owner");
  const trigger = (
    <button
      type="button"
      aria-label={`Project: ${project?.name ?? "loading"}`}
      className="md:mb-1 flex h-8 shrink-0 items-center gap-2.75 rounded-md border bg-surface pr-2 pl-2.5 text-left font-medium shadow-card hover:border-line-strong"
    >
      <Folder className="text-faint" />
      <span className="flex-1 truncate max-lg:hidden">{project?.name}</span>
      <ChevronsUpDown className="text-faint max-lg:hidden" />
    </button>
  );
  return (
    <>
      <Menu align="start" trigger={trigger}>
        <MenuLabel>Projects</MenuLabel>
        {projects.map(({ id, name, role }) => (
          <MenuItem
            key={id}
            checked={id === project?.id}
            description={ROLE_LABELS[role].label}
            onSelect={() => id !== project?.id && switchProject(id)}
          >
            {name}
          </MenuItem>
        ))}
        {mayCreate && (
          <>
            <MenuSeparator />
            <MenuItem icon={<Plus />} onSelect={() => setCreating(true)}>
              New project
            </MenuItem>
          </>
        )}
      </Menu>
      <Dialog
        size="sm"
        open={isCreating}
        onOpenChange={setCreating}
        title="New project"
        description="A project has its own people, flows, secrets and data, and shares nothing with the others."
      >
        <AccountForm<"name">
          action="Create project"
          onSubmit={async ({ name }) => switchProject((await api.projects.create(name)).id)}
        >
          <Entry label="Name" name="name" maxLength={100} />
        </AccountForm>
      </Dialog>
    </>
  );
}
