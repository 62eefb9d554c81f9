"use client";

import { useQuery } from "@tanstack/react-query";
import Link from "next/link";
import { useEffect, useState } from "react";
import { Button, LoadingState } from "@/components/ui";
import { AccountCard, TextButton } from "./account-card";
import { AccountForm } from "./account-form";
import { SignInForm, SignUpForm } from "./forms";
import { switchProject } from "./open-project";
import { ROLE_LABELS } from "./roles";
import { account } from "./session";

async function readLink() {
  // Chat programs take the full stop or bracket after a link for a part of it.
  const invitation = /\w+/.exec(location.hash)?.[0] ?? "";
  const [offer, { user }] = await Promise.all([account.readInvitation(invitation), account.session()]);
  return { invitation, user, ...offer };
}

export function InvitePage() {
  const { data, error, refetch } = useQuery({ queryKey: ["invitation"], queryFn: readLink, staleTime: Infinity });
  const [hasAccount, setHasAccount] = useState(false);
  useEffect(() => {
    // A second link pasted into this tab differs only in its fragment, so the browser would load nothing.
    const reload = () => location.reload();
    addEventListener("hashchange", reload);
    return () => removeEventListener("hashchange", reload);
  }, []);
  if (error)
    return (
      <AccountCard title="This invitation cannot be opened" description={error.message}>
        <Button asChild size="lg">
          <Link href="/sign-in">Go to Runnel</Link>
        </Button>
      </AccountCard>
    );
  if (!data)
    return (
      <main className="h-dvh">
        <LoadingState />
      </main>
    );

  const { invitation, user, projectName, role, email } = data;
  const { label, description } = ROLE_LABELS[role];
  const heading = { title: `Join ${projectName}`, description: `Your role will be ${label}. ${description}.` };
  const join = async () => switchProject((await account.acceptInvitation(invitation)).projectId);
  if (user)
    return (
      <AccountCard
        {...heading}
        footer={<TextButton onClick={() => account.signOut().finally(() => refetch())}>Use another account</TextButton>}
      >
        <AccountForm action={`Join as ${user.name}`} onSubmit={join} />
      </AccountCard>
    );
  return (
    <AccountCard
      {...heading}
      footer={
        <TextButton onClick={() => setHasAccount(!hasAccount)}>
          {hasAccount ? "Create an account instead" : "I already have an account on this server"}
        </TextButton>
      }
    >
      {hasAccount ? <SignInForm email={email} onDone={join} /> : <SignUpForm invitation={invitation} email={email} />}
    </AccountCard>
  );
}
