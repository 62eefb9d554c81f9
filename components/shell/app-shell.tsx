"use client";

import { Activity, Database, FileCode, Settings, Workflow } from "lucide-react";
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
  { href: "/scripts", label: "Scripts", icon: <FileCode /> },
  { href: "/collections", label: "Collections", icon: <Database /> },
  { href: "/settings", label: "Settings", icon: <Settings /> },
];

export function AppShell({ children }: { children: ReactNode }) {
  const section = `/${usePathname().split("/")[1]}`;
  return (
    <div className="flex h-dvh">
      <aside className="flex w-13 shrink-0 flex-col gap-1.5 p-2 lg:w-46">
        <Link href="/" className="flex h-11 items-center gap-2 rounded-md px-2 text-base font-semibold tracking-tight">
          <Logo />
          <span className="max-lg:sr-only">Runnel</span>
        </Link>
        <ProjectSwitcher />
        <nav aria-label="Main" className="flex flex-1 flex-col gap-0.5">
          {PAGES.map(({ href, label, icon }) => (
            <NavLink key={href} href={href} current={href === section} className="gap-2.75 px-2.75">
              {icon}
              <span className="max-lg:sr-only">{label}</span>
            </NavLink>
          ))}
        </nav>
        <div className="flex items-center gap-1 max-lg:flex-col-reverse">
          <UserMenu />
          <ThemeSwitch />
        </div>
      </aside>
      <main className="my-2 mr-2 min-w-0 flex-1 overflow-hidden rounded-xl border bg-surface shadow-card">
        {children}
      </main>
    </div>
  );
}
