import { ApiError } from "@/lib/sdk";
import { PROJECT_HEADER, USER_HEADER } from "@/lib/sdk/access";
import type { Exchange } from "../../base/http/read-body";
import type { Actor } from "../../base/actor";
import type { Access } from "./access";
import type { Sessions } from "./sessions";

interface Parts {
  access: Access;
  sessions: Sessions;
}

/** The one place that decides who is calling, and in which project. */
export async function authenticate({ access, sessions }: Parts, exchange: Exchange): Promise<Actor> {
  const { headers } = exchange.incoming;
  // Any other scheme is a proxy's own sign-in, which browsers send along with the cookie.
  const token = /^Bearer +(.+)$/i.exec(headers.authorization ?? "")?.[1];
  if (token) {
    const actor = access.actorOfToken(token);
    if (actor) return actor;
    throw new ApiError(401, "UNAUTHENTICATED", "The token is not valid. It may have been revoked.");
  }

  const user = await sessions.userOf(exchange);
  if (!user)
    throw new ApiError(401, "UNAUTHENTICATED", "Sign in, or send a token in the header Authorization: Bearer TOKEN.");
  if ((headers[USER_HEADER] ?? user.id) !== user.id)
    throw new ApiError(401, "UNAUTHENTICATED", "Another account has signed in since this page was opened.");
  const asked = headers[PROJECT_HEADER];
  const project = access.projectsOf(user.id).find(({ id }) => !asked || id === asked);
  if (project) return { projectId: project.id, role: project.role, userId: user.id };
  if (asked) throw new ApiError(404, "NOT_FOUND", `You are in no project "${asked}".`);
  throw new ApiError(403, "FORBIDDEN", "You are in no project. Ask an owner for an invitation link.");
}
