import { KeyRound, SlidersHorizontal, Users } from "lucide-react";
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
];
