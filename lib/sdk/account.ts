// Signing in and out, under /api/auth. It works by cookie, so it is for the editor: programs use a token.
import { z } from "zod";
import { emailSchema, nameSchema, type MemberRole, type Project } from "./access";
import { createTransport, type ClientOptions } from "./transport";

export const PASSWORD_LENGTH = { min: 8, max: 128 };

const passwordSchema = z.string().max(PASSWORD_LENGTH.max, `Use at most ${PASSWORD_LENGTH.max} characters`);
const newPasswordSchema = passwordSchema.min(PASSWORD_LENGTH.min, `Use at least ${PASSWORD_LENGTH.min} characters`);

export const signInSchema = z.strictObject({ email: emailSchema, password: passwordSchema });

export const signUpSchema = z.strictObject({
  name: nameSchema,
  email: emailSchema,
  password: newPasswordSchema,
  /** For the first account: what the server printed. */
  code: z.string().optional(),
  /** For any other: what follows `#` in the link. */
  invitation: z.string().trim().optional(),
});

export const changePasswordSchema = z.strictObject({ currentPassword: passwordSchema, newPassword: newPasswordSchema });
export const invitationKeySchema = z.strictObject({ invitation: z.string().trim() });

export interface Session {
  user: { id: string; name: string; email: string } | null;
  projects: Project[];
  /** Set while the server has no account. */
  firstSignUp: { needsCode: boolean } | null;
}

export interface Offer {
  projectName: string;
  role: MemberRole;
  email: string | null;
}

export function createAccountClient(options: ClientOptions) {
  const { data } = createTransport(options);
  const post = <Data>(name: string, body: object = {}) => data<Data>("POST", `/api/auth/${name}`, { body });
  return {
    session: () => data<Session>("GET", "/api/auth/session"),
    signUp: (body: z.input<typeof signUpSchema>) => post<{ projectId: string }>("sign-up", body),
    signIn: (body: z.input<typeof signInSchema>) => post<null>("sign-in", body),
    signOut: () => post<null>("sign-out"),
    /** Signs the person out everywhere else. */
    changePassword: (body: z.input<typeof changePasswordSchema>) => post<null>("password", body),
    readInvitation: (invitation: string) => post<Offer>("invitation", { invitation }),
    acceptInvitation: (invitation: string) => post<{ projectId: string }>("join", { invitation }),
  };
}
