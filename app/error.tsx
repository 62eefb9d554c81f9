"use client";

import { AppShell } from "@/components/shell/app-shell";
import { ErrorState } from "@/components/ui";

export default function ErrorPage({ error }: { error: Error }) {
  return (
    <AppShell>
      <ErrorState title="This page ran into a fault" error={error} onRetry={() => location.reload()} />
    </AppShell>
  );
}
