import { MEMBER_ROLES, type MemberRole } from "@/lib/sdk/access";

export const ROLE_LABELS: Record<MemberRole, { label: string; description: string }> = {
  owner: { label: "Owner", description: "Does everything, and manages people, secrets and settings" },
  editor: { label: "Editor", description: "Writes, runs and publishes flows, scripts and tools" },
  viewer: { label: "Viewer", description: "Reads flows and run history, and previews in the browser" },
};

export const ROLE_OPTIONS = MEMBER_ROLES.map((value) => ({ value, ...ROLE_LABELS[value] }));
