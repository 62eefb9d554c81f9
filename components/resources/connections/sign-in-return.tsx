"use client";

import { useQuery } from "@tanstack/react-query";
import Link from "next/link";
import { AccountCard } from "@/components/account/account-card";
import { api } from "@/components/account/api";
import { Button, LoadingState } from "@/components/ui";
import { announceSignIn, isSignInWindow } from "./sign-in-window";

async function finish() {
  const { name } = await api.signIns.finish(location.search);
  history.replaceState(null, "", location.pathname);
  announceSignIn();
  if (isSignInWindow()) window.close();
  return name;
}

/** Where a provider sends the person back. */
export function SignInReturn() {
  // A code works once.
  const { data: name, error } = useQuery({
    queryKey: ["sign-in return"],
    queryFn: finish,
    staleTime: Infinity,
    retry: false,
    refetchOnWindowFocus: false,
    refetchOnReconnect: false,
  });
  if (!name && !error)
    return (
      <main className="h-dvh">
        <LoadingState />
      </main>
    );
  return (
    <AccountCard
      title={error ? "The sign-in did not work" : `${name} is connected`}
      description={error?.message ?? "Flows can use it now."}
    >
      {isSignInWindow() && (
        <Button size="lg" onClick={() => window.close()}>
          Close this window
        </Button>
      )}
      {!isSignInWindow() && (
        <Button asChild size="lg">
          <Link href="/settings/connections">Go to Connections</Link>
        </Button>
      )}
    </AccountCard>
  );
}
