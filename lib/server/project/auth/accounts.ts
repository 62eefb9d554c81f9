import type { z } from "zod";
import { ApiError, type MemberRole } from "@/lib/sdk";
import type * as Account from "@/lib/sdk/account";
import { HAS_OWNER, INVITATION_GONE } from "../../db/account-store";
import type { Exchange } from "../../base/http/read-body";
import { logNotice } from "../../base/log";
import { DEFAULT_PROJECT_ID } from "../../base/actor";
import { createAttempts } from "./attempts";
import { checkCode, codeNotice, isExposed, needsCode } from "./first-sign-up";
import { hashKey } from "./keys";
import { createKnownBrowsers } from "./known-browsers";
import { hashPassword, type Sessions } from "./sessions";
import type { Database } from "../../db";
import type { Access } from "./access";
import type { Settings } from "../../base/settings";

type SignUp = z.output<typeof Account.signUpSchema>;

interface Parts {
  db: Database;
  access: Access;
  sessions: Sessions;
  settings: Settings;
}

/** What a person can do before, or apart from, being in a project. */
export function createAccounts({ db, access, sessions, settings }: Parts) {
  const attempts = createAttempts();
  const browsers = createKnownBrowsers(settings);
  // A server that is known to be exposed prints the code as it starts.
  let codeWasPrinted = isExposed(settings);

  /** A browser that gets through is known from then on. */
  async function limited<Result>(exchange: Exchange, email: string, attempt: () => Promise<Result>): Promise<Result> {
    const account = hashKey(`${email} ${await db.accounts.passwordHash(email)}`);
    const result = await attempts(
      exchange.incoming,
      { account, browser: browsers.idOf(exchange.incoming, email) },
      attempt,
    );
    browsers.remember(exchange, email);
    return result;
  }

  async function requireUser(exchange: Exchange) {
    const user = await sessions.userOf(exchange);
    if (!user) throw new ApiError(401, "UNAUTHENTICATED", "Sign in first.");
    return user;
  }

  async function requireInvitation(key: string, email?: string) {
    const invitation = await db.invitations.find(hashKey(key));
    if (!invitation) throw new ApiError(404, "NOT_FOUND", INVITATION_GONE);
    if (email && invitation.email && invitation.email !== email)
      throw new ApiError(403, "FORBIDDEN", `This invitation is for ${invitation.email}, not ${email}.`);
    return invitation;
  }

  /** Gives the project that the new account is in. */
  async function createAccount({ incoming }: Exchange, { name, email, password, code, invitation: key }: SignUp) {
    const account = async () => ({ name, email, passwordHash: await hashPassword(password) });
    if (key !== undefined) {
      const invitation = await requireInvitation(key, email);
      await db.accounts.createInvited(await account(), invitation);
      return invitation.projectId;
    }
    if (!(await db.accounts.isEmpty())) throw new ApiError(403, "FORBIDDEN", HAS_OWNER);
    if (needsCode(settings, incoming)) checkCode(settings, code);
    await db.accounts.createFirst(await account());
    return DEFAULT_PROJECT_ID;
  }

  return {
    async session(exchange: Exchange): Promise<Account.Session> {
      const user = await sessions.userOf(exchange);
      if (user) {
        // A session can outlast the cookie.
        browsers.remember(exchange, user.email);
        return { user, projects: access.projectsOf(user.id), firstSignUp: null };
      }
      const firstSignUp = (await db.accounts.isEmpty()) ? { needsCode: needsCode(settings, exchange.incoming) } : null;
      if (firstSignUp?.needsCode && !codeWasPrinted) {
        codeWasPrinted = true;
        logNotice(codeNotice(settings));
      }
      return { user, projects: [], firstSignUp };
    },

    signUp: (exchange: Exchange, body: SignUp) =>
      limited(exchange, body.email, async () => {
        const projectId = await createAccount(exchange, body);
        await access.changed(projectId);
        await sessions.signIn(exchange, body);
        return { projectId };
      }),

    async signIn(exchange: Exchange, body: z.output<typeof Account.signInSchema>): Promise<void> {
      await limited(exchange, body.email, () => sessions.signIn(exchange, body));
    },

    signOut: async (exchange: Exchange) => void (await sessions.signOut(exchange)),

    async changePassword(exchange: Exchange, body: z.output<typeof Account.changePasswordSchema>): Promise<void> {
      const { email } = await requireUser(exchange);
      await limited(exchange, email, () => sessions.changePassword(exchange, body));
    },

    async readInvitation(_exchange: Exchange, body: { invitation: string }): Promise<Account.Offer> {
      const { projectId, role, email } = await requireInvitation(body.invitation);
      return { projectName: access.project(projectId).name, role: role as MemberRole, email };
    },

    async join(exchange: Exchange, body: { invitation: string }) {
      const { id, email } = await requireUser(exchange);
      const invitation = await requireInvitation(body.invitation, email);
      await db.accounts.join(id, invitation);
      await access.changed(invitation.projectId);
      return { projectId: invitation.projectId };
    },
  };
}
