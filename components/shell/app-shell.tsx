"use client";

import { Activity, Database, FileCode, Settings, UserCheck, Workflow } from "lucide-react";
import Link from "next/link";
import { usePathname } from "next/navigation";
import type { ReactNode } from "react";
import { ProjectSwitcher } from "@/components/account/project-switcher";
import { UserMenu } from "@/components/account/user-menu";
import { Logo, NavLink } from "@/components/ui";
import { ThemeSwitch } from "./theme-switch";

const PAGES = [
  { href: "/", label: "Flows", icon: <Workflow /> },
  { href: "/runs", label: "Runs", icon: <Activity /> },
  { href: "/approvals", label: "Approvals", icon: <UserCheck /> },
  { href: "/scripts", label: "Scripts", icon: <FileCode /> },
  { href: "/collections", label: "Collections", icon: <Database /> },
  { href: "/settings", label: "Settings", icon: <Settings /> },
];

export function AppShell({ children }: { children: ReactNode }) {
  const section = `/${usePathname().split("/")[1]}`;
  return (
    <div className="flex h-dvh max-md:flex-col-reverse">
      <aside className="flex shrink-0 gap-1.5 p-2 max-md:items-center md:w-13 md:flex-col lg:w-46">
        <Link
          href="/"
          className="flex h-11 items-center gap-2 rounded-md px-2 text-base font-semibold tracking-tight max-md:hidden"
        >
          <Logo />
          <span className="max-lg:sr-only">Runnel</span>
        </Link>
        <ProjectSwitcher />
        <nav aria-label="Main" className="flex flex-1 gap-0.5 md:flex-col">
          {PAGES.map(({ href, label, icon }) => (
            <NavLink
              key={href}
              href={href}
              current={href === section}
              className="gap-2.75 px-2.75 max-md:h-10 max-md:flex-1 max-md:justify-center max-md:px-0"
            >
              {icon}
              <span className="max-lg:sr-only">{label}</span>
            </NavLink>
          ))}
        </nav>
        <div className="flex items-center gap-1 md:max-lg:flex-col-reverse">
          <UserMenu />
          <ThemeSwitch />
        </div>
      </aside>
      <main className="min-h-0 min-w-0 flex-1 overflow-hidden border-b bg-surface md:my-2 md:mr-2 md:rounded-xl md:border md:shadow-card">
        {children}
      </main>
    </div>
  );
}
