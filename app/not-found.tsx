import { Compass } from "lucide-react";
import Link from "next/link";
import { AppShell } from "@/components/shell/app-shell";
import { Button } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/states";

export const metadata = { title: "Page not found" };

export default function NotFound() {
  return (
    <AppShell>
      <EmptyState
        icon={<Compass />}
        title="There is no page here"
        description="The address may be mistyped, or what it led to has been deleted."
        action={
          <Button asChild>
            <Link href="/">Go to your flows</Link>
          </Button>
        }
      />
    </AppShell>
  );
}
