"use client";

import { useQueryClient } from "@tanstack/react-query";
import { usePathname } from "next/navigation";
import { useEffect, useState } from "react";
import { infoQuery } from "./api";
import { Dialog, toast } from "@/components/ui";
import { TextButton } from "./account-card";
import { SignInForm } from "./forms";
import { checkSession, signedIn, useSignedIn } from "./session";

function SignInAgain({ email }: { email: string }) {
  const [isOpen, setOpen] = useState(true);
  useEffect(() => {
    if (isOpen) return;
    const action = { label: "Sign in", onClick: () => setOpen(true) };
    const id = toast.warning("You are signed out, so nothing is being saved", { duration: Infinity, action });
    return () => void toast.dismiss(id);
  }, [isOpen]);
  return (
    <Dialog
      size="sm"
      open={isOpen}
      onOpenChange={setOpen}
      title="Sign in again"
      description="Your session has ended. Your work is still here, and is saved once you sign in."
    >
      <SignInForm email={email} onDone={checkSession} />
      <p className="mt-4 text-center text-xs">
        <TextButton onClick={() => location.assign("/sign-in")}>Use another account</TextButton>
      </p>
    </Dialog>
  );
}

function Watch() {
  const queries = useQueryClient();
  const email = useSignedIn(({ user, hasEnded }) => hasEnded && user?.email);
  useEffect(() => {
    // A server that cannot be reached is reported by the page's own requests.
    const check = () => void (document.hidden || checkSession().catch(() => undefined));
    signedIn().catch(() => undefined);
    document.addEventListener("visibilitychange", check);
    const stop = useSignedIn.subscribe(({ project }, { project: before }) => {
      if (before && (project?.role !== before.role || project.scriptQuotaMs !== before.scriptQuotaMs))
        void queries.invalidateQueries({ queryKey: infoQuery.queryKey });
    });
    return () => {
      document.removeEventListener("visibilitychange", check);
      stop();
    };
  }, [queries]);
  return email && <SignInAgain email={email} />;
}

/** Keeps every page that needs an account in step with the session. */
export const SessionWatch = () => (["/sign-in", "/invite"].includes(usePathname()) ? null : <Watch />);
