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
      <div className="flex min-h-0 flex-1 max-md:flex-col">
        <nav
          aria-label="Settings"
          className="flex shrink-0 gap-0.5 overflow-y-auto p-2 max-md:flex-wrap max-md:border-b max-md:[&_svg]:hidden md:w-44 md:flex-col md:border-r"
        >
          {SECTIONS.filter((section) => role && roleIncludes(role, section.role)).map(({ name, label, icon }) => (
            <NavLink key={name} href={`/settings/${name}`} current={name === current}>
              {icon}
              {label}
            </NavLink>
          ))}
        </nav>
        <div className="min-h-0 min-w-0 flex-1 overflow-y-auto">{content()}</div>
      </div>
    </div>
  );
}
