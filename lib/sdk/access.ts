import { z } from "zod";
import { timeSchema } from "./common";

/** The roles that a person or a token can have. */
export const MEMBER_ROLES = ["owner", "editor", "viewer"] as const;
export type MemberRole = (typeof MEMBER_ROLES)[number];
const roleSchema = z.enum(MEMBER_ROLES);

export const DEFAULT_PROJECT_ID = "default";

/** Says which of a signed-in person's projects a request is for. */
export const PROJECT_HEADER = "x-runnel-project";
/** Whose page sent the request. Tabs share a cookie, so one person's edits could otherwise be saved as the next to sign in. */
export const USER_HEADER = "x-runnel-user";

export const nameSchema = z.string().trim().min(1, "Enter a name").max(100, "Use at most 100 characters");
export const emailSchema = z
  .string()
  .trim()
  .toLowerCase()
  .max(254)
  .pipe(z.email("Enter an address such as name@example.com"));

export const userSchema = z.object({
  id: z.string(),
  name: z.string(),
  email: z.string(),
  role: roleSchema,
  joinedAt: timeSchema,
});
export type User = z.infer<typeof userSchema>;

export const changeUserSchema = z.strictObject({ role: roleSchema });

export const invitationSchema = z.object({
  id: z.string(),
  role: roleSchema,
  /** When set, only an account with this address can accept. */
  email: z.string().nullable(),
  createdAt: timeSchema,
  expiresAt: timeSchema,
});
export type Invitation = z.infer<typeof invitationSchema>;

export const inviteSchema = z.strictObject({ role: roleSchema, email: emailSchema.optional() });
export type Invite = z.input<typeof inviteSchema>;

/** `path`, after the server's address, is the link. It is given only this once. */
export const newInvitationSchema = invitationSchema.extend({ path: z.string() });
export type NewInvitation = z.infer<typeof newInvitationSchema>;

export const tokenSchema = z.object({
  id: z.string(),
  name: z.string(),
  /** What it may do now: the role that it was made with, or its maker's if that is lower. */
  role: roleSchema,
  /** `null` when it comes from `RUNNEL_ADMIN_TOKEN`. */
  maker: userSchema.pick({ id: true, name: true }).nullable(),
  createdAt: timeSchema,
  /** Right to within ten minutes. */
  lastUsedAt: timeSchema.nullable(),
});
export type Token = z.infer<typeof tokenSchema>;

export const createTokenSchema = z.strictObject({ name: nameSchema, role: roleSchema });
export type CreateToken = z.infer<typeof createTokenSchema>;

/** `token` is given only this once. */
export const newTokenSchema = tokenSchema.extend({ token: z.string() });
export type NewToken = z.infer<typeof newTokenSchema>;

export const projectSchema = z.object({
  id: z.string(),
  name: z.string(),
  /** The caller's role in it. */
  role: roleSchema,
  scriptQuotaMs: z.int(),
  retentionDays: z.int(),
});
export type Project = z.infer<typeof projectSchema>;

export const createProjectSchema = z.strictObject({ name: nameSchema });

export const SCRIPT_QUOTA_MS = { min: 100, max: 30_000 };
export const RETENTION_DAYS = { min: 1, max: 36_500 };

/** What is left out stays as it is, and `null` goes back to the server's default. */
export const changeProjectSchema = z.strictObject({
  name: nameSchema.optional(),
  scriptQuotaMs: z.int().min(SCRIPT_QUOTA_MS.min).max(SCRIPT_QUOTA_MS.max).nullish(),
  retentionDays: z.int().min(RETENTION_DAYS.min).max(RETENTION_DAYS.max).nullish(),
});
export type ChangeProject = z.infer<typeof changeProjectSchema>;
