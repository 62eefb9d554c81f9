"use client";

import { Lock } from "lucide-react";
import { useSelectedLayoutSegment } from "next/navigation";
import type { ReactNode } from "react";
import { useRole } from "@/components/account/use-role";
import { PageHeader } from "@/components/shell/page-header";
import { EmptyState, LoadingState, NavLink } from "@/components/ui";
import { roleIncludes } from "@/lib/sdk/common";
import { SECTIONS } from "./sections";

export function SettingsFrame({ children }: { children: ReactNode }) {
  const current = useSelectedLayoutSegment();
  const role = useRole();
  const needed = SECTIONS.find(({ name }) => name === current)?.role ?? "viewer";

  function content() {
    if (!role) return <LoadingState />;
    if (roleIncludes(role, needed)) return children;
    return (
      <EmptyState
        icon={<Lock />}
        title={`This page needs the role ${needed}`}
        description="An owner of this project can change your role."
      />
    );
  }

  return (
    <div className="flex h-full flex-col">
      <PageHeader title="Settings" />
      <div className="flex min-h-0 flex-1">
        <nav aria-label="Settings" className="flex w-44 shrink-0 flex-col gap-0.5 overflow-y-auto border-r p-2">
          {SECTIONS.filter((section) => role && roleIncludes(role, section.role)).map(({ name, label, icon }) => (
            <NavLink key={name} href={`/settings/${name}`} current={name === current}>
              {icon}
              {label}
            </NavLink>
          ))}
        </nav>
        <div className="min-w-0 flex-1 overflow-y-auto">{content()}</div>
      </div>
    </div>
  );
}
