import { useMutation, useQuery } from "@tanstack/react-query";
import { LogIn } from "lucide-react";
import { useEffect } from "react";
import { api } from "@/components/account/api";
import { useHasRole } from "@/components/account/use-role";
import { Setting } from "@/components/fields/setting";
import { Badge, Button, confirm, CopyButton, Notice, RelativeTime, type Tone } from "@/components/ui";
import type { Connection, SignIn } from "@/lib/sdk";
import { useRefresh } from "../kinds";
import { onSignIn, openSignIn, redirectUri } from "./sign-in-window";

export const hasSignIn = (connection?: Connection): boolean =>
  connection !== undefined && "auth" in connection && connection.auth.type === "oauth2-code";

const STATES: Record<SignIn["state"], { label: string; tone: Tone }> = {
  none: { label: "Not connected", tone: "warning" },
  connected: { label: "Connected", tone: "success" },
  reconnect: { label: "Reconnect", tone: "danger" },
};

function useSignIn({ id }: Connection) {
  const query = useQuery({
    queryKey: ["resources", "sign-in", id],
    queryFn: ({ signal }) => api.signIns.get(id, { signal }),
    staleTime: 0,
  });
  const { refetch } = query;
  useEffect(() => onSignIn(() => void refetch()), [refetch]);
  return query;
}

export function SignInBadge({ connection }: { connection: Connection }) {
  const { data } = useSignIn(connection);
  return data && <Badge tone={STATES[data.state].tone}>{STATES[data.state].label}</Badge>;
}

export const RedirectAddress = () => (
  <Setting
    label="Redirect address"
    help="Enter it in your app's settings at the provider, which then gives you a client ID."
    group
  >
    <div className="flex min-h-8 items-center gap-2 rounded-md border bg-sunken pr-1 pl-2">
      <code className="min-w-0 flex-1 font-mono text-xs wrap-anywhere select-all">{redirectUri()}</code>
      <CopyButton label="Copy the redirect address" text={redirectUri()} />
    </div>
  </Setting>
);

function Words({ signIn: { state, connectedAt, isRenewable, hasOtherScope } }: { signIn: SignIn }) {
  if (state === "none") return "Nobody has signed in yet.";
  if (state === "reconnect") return "The sign-in has ended or was revoked, so steps that use it fail.";
  return (
    <>
      Connected {connectedAt && <RelativeTime at={connectedAt} />}.
      {hasOtherScope && " Reconnect for the new scope to count."}
      {!isRenewable &&
        " It will end, since the provider gave no refresh token. Ask for offline access in the scope or the parameters."}
    </>
  );
}

/** `saved` saves what has been typed, if anything, and gives the connection. */
export function SignInNotice({ connection, saved }: { connection: Connection; saved(): Promise<Connection> }) {
  const { data: signIn, error: unread } = useSignIn(connection);
  const refresh = useRefresh();
  const mayChange = useHasRole("owner");
  const { mutate: watch, error, isPending } = useMutation({ mutationFn: (work: Promise<unknown>) => work, gcTime: 0 });
  if (!signIn)
    return (
      unread && (
        <Notice tone="danger" className="mb-1 w-full">
          {unread.message}
        </Notice>
      )
    );

  async function disconnect() {
    const description = "Steps that use it fail until someone signs in again.";
    if (await confirm({ title: `Disconnect ${connection.name}?`, description, action: "Disconnect", danger: true }))
      await api.signIns.delete(connection.id).then(refresh);
  }

  const { state } = signIn;
  const isSound = state === "connected" && signIn.isRenewable && !signIn.hasOtherScope;
  const buttons = mayChange && (
    <div className="flex shrink-0 flex-wrap justify-end gap-1 max-sm:flex-col">
      {state === "connected" && (
        <Button size="sm" variant="ghost" onClick={() => watch(disconnect())}>
          Disconnect
        </Button>
      )}
      <Button
        size="sm"
        variant={isSound ? undefined : "primary"}
        icon={<LogIn />}
        loading={isPending}
        onClick={() => watch(openSignIn(async () => (await saved()).id))}
      >
        {state === "none" ? "Connect" : "Reconnect"}
      </Button>
    </div>
  );
  return (
    <div role="status" className="mb-1 w-full">
      <Notice tone={error ? "danger" : isSound ? "success" : "warning"} action={buttons}>
        {error?.message ?? <Words signIn={signIn} />}
      </Notice>
    </div>
  );
}
