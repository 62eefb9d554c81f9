"use client";

import { useQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import { ErrorState, LoadingState } from "@/components/ui";
import { AccountCard } from "./account-card";
import { AccountForm } from "./account-form";
import { SignInForm, SignUpForm } from "./forms";
import { account, signOut } from "./session";

/** Goes on to the page that was asked for, if it is one of ours. */
function goOn(): void {
  const next = new URLSearchParams(location.search).get("next") ?? "";
  location.replace(location.origin + (next.startsWith("/") ? next : "/"));
}

export function SignInPage() {
  const { data, error, refetch } = useQuery({ queryKey: ["session"], queryFn: account.session });
  const isIn = !!data?.projects.length;
  useEffect(() => void (isIn && goOn()), [isIn]);

  if (!data || isIn)
    return (
      <main className="h-dvh">
        {error ? <ErrorState title="Runnel could not be reached" error={error} onRetry={refetch} /> : <LoadingState />}
      </main>
    );
  if (data.user)
    return (
      <AccountCard
        title="You are in no project"
        description={`You are signed in as ${data.user.email}. Ask an owner of a project for an invitation link.`}
      >
        <AccountForm action="Sign out" onSubmit={signOut} />
      </AccountCard>
    );
  if (data.firstSignUp)
    return (
      <AccountCard
        title="Welcome to Runnel"
        description="The first account owns this server, and can invite others."
        footer="Your account stays on this server, and no email is sent."
      >
        <SignUpForm needsCode={data.firstSignUp.needsCode} />
      </AccountCard>
    );
  return (
    <AccountCard
      title="Sign in"
      footer={
        <>
          New here? Ask an owner for an invitation link. If you forgot your password, whoever runs this server can use{" "}
          <code className="font-mono whitespace-nowrap">runnel reset-password</code>.
        </>
      }
    >
      <SignInForm onDone={refetch} />
    </AccountCard>
  );
}
