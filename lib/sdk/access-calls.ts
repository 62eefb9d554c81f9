import type * as Access from "./access";
import type { Use } from "./common";
import { v1, type CallOptions, type Transport } from "./transport";

export const accessCalls = ({ data }: Transport) => ({
  users: {
    list: (options?: CallOptions) => data<Access.User[]>("GET", v1`/users`, options),
    /** The published flows that run as this person. */
    flows: (id: string, options?: CallOptions) => data<Use[]>("GET", v1`/users/${id}/flows`, options),
    /** Rejects with `CONFLICT` (409) when the project would be left with no owner, and so does `remove`. */
    setRole: (id: string, role: Access.MemberRole, options?: CallOptions) =>
      data<Access.User>("PATCH", v1`/users/${id}`, { ...options, body: { role } }),
    /** Their tokens and invitations in this project go too. */
    remove: (id: string, options?: CallOptions) => data<null>("DELETE", v1`/users/${id}`, options),
  },
  invitations: {
    list: (options?: CallOptions) => data<Access.Invitation[]>("GET", v1`/invitations`, options),
    create: (body: Access.Invite, options?: CallOptions) =>
      data<Access.NewInvitation>("POST", v1`/invitations`, { ...options, body }),
    revoke: (id: string, options?: CallOptions) => data<null>("DELETE", v1`/invitations/${id}`, options),
  },
  tokens: {
    list: (options?: CallOptions) => data<Access.Token[]>("GET", v1`/tokens`, options),
    create: (body: Access.CreateToken, options?: CallOptions) =>
      data<Access.NewToken>("POST", v1`/tokens`, { ...options, body }),
    /** The tokens that it made go too. */
    revoke: (id: string, options?: CallOptions) => data<null>("DELETE", v1`/tokens/${id}`, options),
  },
  projects: {
    /** A token sees only its own project. */
    list: (options?: CallOptions) => data<Access.Project[]>("GET", v1`/projects`, options),
    create: (name: string, options?: CallOptions) =>
      data<Access.Project>("POST", v1`/projects`, { ...options, body: { name } }),
    change: (id: string, body: Access.ChangeProject, options?: CallOptions) =>
      data<Access.Project>("PATCH", v1`/projects/${id}`, { ...options, body }),
    delete: (id: string, options?: CallOptions) => data<null>("DELETE", v1`/projects/${id}`, options),
  },
});
