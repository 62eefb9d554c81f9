import { Blocks, ChartColumn, KeyRound, LockKeyhole, Plug, SlidersHorizontal, Users, Wrench } from "lucide-react";
import type { ReactNode } from "react";
import type { Role } from "@/lib/sdk";

interface Section {
  /** Its page is /settings/NAME. */
  name: string;
  label: string;
  icon: ReactNode;
  /** The least role that sees it. */
  role: Role;
}

export const SECTIONS: Section[] = [
  { name: "project", label: "Project", icon: <SlidersHorizontal />, role: "viewer" },
  { name: "people", label: "People", icon: <Users />, role: "viewer" },
  { name: "tokens", label: "Tokens", icon: <KeyRound />, role: "viewer" },
  { name: "secrets", label: "Secrets", icon: <LockKeyhole />, role: "editor" },
  { name: "connections", label: "Connections", icon: <Plug />, role: "editor" },
  { name: "tools", label: "Tools", icon: <Wrench />, role: "viewer" },
  { name: "integrations", label: "Integrations", icon: <Blocks />, role: "owner" },
  { name: "usage", label: "Usage", icon: <ChartColumn />, role: "viewer" },
];
