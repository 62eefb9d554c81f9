import { queryOptions } from "@tanstack/react-query";
import { api } from "@/components/account/api";

export const usersQuery = queryOptions({
  queryKey: ["people", "users"],
  queryFn: ({ signal }) => api.users.list({ signal }),
});

export const invitationsQuery = queryOptions({
  queryKey: ["people", "invitations"],
  queryFn: ({ signal }) => api.invitations.list({ signal }),
});
