import { randomUUID } from "node:crypto";
import { createClient, type MemberRole } from "@/lib/sdk";
import { createAccountClient } from "@/lib/sdk/account";
import { PROJECT_HEADER } from "@/lib/sdk/access";
import { createKey } from "../project/auth/keys";
import type { Services } from "../entry/services";

/** The `RUNNEL_ADMIN_TOKEN` of every test server, unless its test gives another. */
export const TEST_TOKEN = "test-admin-token";
export const AS_OWNER = { authorization: `Bearer ${TEST_TOKEN}` };

export const OWNER = { name: "Owner", email: "owner@example.com", password: "the owner's password" };

/** A caller that keeps its cookies, as a browser does. `headers` go with each of its requests. */
export function browser(url: string, headers: Record<string, string> = {}) {
  const jar = { cookie: "", received: "", known: "" };
  const clientOptions = (more?: object) => ({
    baseUrl: url,
    async fetch(address: string, init: RequestInit) {
      const all = { ...init.headers, ...headers, ...more, cookie: `${jar.cookie}; ${jar.known}` };
      const response = await fetch(address, { ...init, headers: all });
      const received = response.headers.getSetCookie().findLast((cookie) => cookie.includes(".session_token="));
      if (received) Object.assign(jar, { received, cookie: received.split(";")[0] });
      jar.known =
        response.headers
          .getSetCookie()
          .find((cookie) => cookie.includes(".browser="))
          ?.split(";")[0] ?? jar.known;
      return response;
    },
  });
  return {
    jar,
    account: createAccountClient(clientOptions()),
    api: createClient(clientOptions()),
    apiOf: (projectId: string) => createClient(clientOptions({ [PROJECT_HEADER]: projectId })),
  };
}

/** A member with a token of their role. They have no password, which would be slow to hash. */
export async function addMember(url: string, { db, access }: Services, role: MemberRole, projectId: string) {
  const email = `${role}-${randomUUID().slice(0, 8)}@example.com`;
  const invitation = await db.invitations.create({
    projectId,
    role,
    hash: createKey().hash,
    email,
    makerId: null,
    expiresAt: new Date(Date.now() + 60_000),
  });
  const id = await db.accounts.createInvited({ name: role, email, passwordHash: "" }, invitation);
  const { key: token, hash } = createKey();
  await db.tokens.create({ projectId, userId: id, parentId: null, name: "Test", role, hash });
  await access.changed(projectId);
  return { id, email, projectId, token, api: createClient({ baseUrl: url, token }) };
}
