import pLimit from "p-limit";
import { DEFAULT_SCRIPT_QUOTA_MS } from "@/lib/host";
import type { RunUser } from "@/lib/flow/run-info";
import type { MemberRole, Project, Role, User } from "@/lib/sdk";
import type { Database, Published } from "../../db";
import { logFault } from "../../base/log";
import type { Settings } from "../../base/settings";
import { DEFAULT_PROJECT_ID, lowerRole, runUserOf, type Actor } from "../../base/actor";
import { hashKey, sameHash } from "./keys";

const TOPIC = "access";
const USE_NOTED_EVERY_MS = 600_000;
const OPERATOR: Actor = { projectId: DEFAULT_PROJECT_ID, role: "owner", userId: null };

type ProjectSettings = Omit<Project, "role">;

/**
 * Projects, their members and their tokens. All are held in memory and read again when any changes, so checking a
 * token or starting a run costs no query and still sees a removal at once.
 */
export async function createAccess(db: Database, settings: Settings) {
  const defaults = { scriptQuotaMs: DEFAULT_SCRIPT_QUOTA_MS, retentionDays: settings.retentionDays };
  const adminHash = settings.adminToken && hashKey(settings.adminToken);
  const useNotedAtMs = new Map<string, number>();

  async function load() {
    const projects = new Map<string, { settings: ProjectSettings; members: Map<string, User> }>();
    const tokens = new Map<string, Actor>();
    for (const { id: projectId, name, scriptQuotaMs, retentionDays, ...rows } of await db.projects.all()) {
      const members = new Map<string, User>();
      for (const { userId: id, user, role, createdAt } of rows.members)
        members.set(id, { id, ...user, role: role as MemberRole, joinedAt: createdAt.toISOString() });
      for (const { id, hash, userId, ...row } of rows.tokens) {
        const token = { id, role: row.role as Role };
        const makerRole = userId === null ? "owner" : members.get(userId)?.role;
        if (makerRole) tokens.set(hash, { projectId, userId, role: lowerRole(token.role, makerRole), token });
      }
      const chosen = {
        scriptQuotaMs: scriptQuotaMs ?? defaults.scriptQuotaMs,
        retentionDays: retentionDays ?? defaults.retentionDays,
      };
      projects.set(projectId, { settings: { id: projectId, name, ...chosen }, members });
    }
    return { projects, tokens };
  }

  let known = await load();
  // In turn, so that an older reading never replaces a newer one.
  const inTurn = pLimit(1);
  db.changes.on(TOPIC, () => inTurn(async () => void (known = await load())));

  const member = (projectId: string, userId: string) => known.projects.get(projectId)?.members.get(userId);
  const nobody = (projectId: string) => runUserOf({ projectId, role: "public", userId: null });

  /** A person's rights as they are now, and no more than `role`. Someone who has left has only the public's. */
  function userOf(actor: Actor): RunUser {
    const { projectId, userId } = actor;
    if (userId === null) return runUserOf(actor);
    const person = member(projectId, userId);
    if (!person) return nobody(projectId);
    return { id: userId, email: person.email, name: person.name, role: lowerRole(person.role, actor.role), projectId };
  }

  function noteUse(tokenId: string): void {
    if (Date.now() - (useNotedAtMs.get(tokenId) ?? 0) < USE_NOTED_EVERY_MS) return;
    useNotedAtMs.set(tokenId, Date.now());
    db.tokens.noteUse(tokenId).catch((error: unknown) => logFault("noting a token's use", error));
  }

  return {
    member,
    nobody,
    userOf,

    /** Call it after changing a project, a member or a token. */
    changed: (projectId: string) => db.changes.announce(TOPIC, projectId),

    members: (projectId: string): User[] => [...(known.projects.get(projectId)?.members.values() ?? [])],

    /** A run may outlive its project, and then has the defaults. */
    project: (id: string): ProjectSettings => known.projects.get(id)?.settings ?? { id, name: "", ...defaults },

    allProjects: (): ProjectSettings[] => [...known.projects.values()].map((project) => project.settings),

    projectsOf: (userId: string): Project[] =>
      [...known.projects.values()].flatMap((project) => {
        const role = project.members.get(userId)?.role;
        return role ? [{ ...project.settings, role }] : [];
      }),

    actorOfToken(token: string): Actor | undefined {
      const hash = hashKey(token);
      if (adminHash && sameHash(hash, adminHash)) return OPERATOR;
      const actor = known.tokens.get(hash);
      if (actor?.token) noteUse(actor.token.id);
      return actor;
    },

    /** The identity that a triggered run of this version acts as. */
    runAs({
      projectId,
      flow: { runAs },
      publisherId,
      publisherCap,
    }: Pick<Published, "projectId" | "flow" | "publisherId" | "publisherCap">): RunUser {
      if (runAs === "public") return nobody(projectId);
      if (typeof runAs === "object") return userOf({ projectId, userId: runAs.userId, role: "owner" });
      return userOf({ projectId, userId: publisherId, role: (publisherCap ?? "owner") as Role });
    },

    /** For a run that has waited: what is left of the rights that it was accepted with. */
    refresh: ({ projectId, id, role }: RunUser): RunUser => userOf({ projectId, userId: id, role: role as Role }),
  };
}

export type Access = Awaited<ReturnType<typeof createAccess>>;
