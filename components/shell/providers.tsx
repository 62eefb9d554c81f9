"use client";

import { QueryClient, QueryClientProvider } from "@tanstack/react-query";
import { ThemeProvider } from "next-themes";
import { Tooltip } from "radix-ui";
import { Suspense, useEffect, useState, type ReactNode } from "react";
import { SessionWatch } from "@/components/account/session-watch";
import { ConfirmHost } from "@/components/ui/confirm";
import { Toaster } from "@/components/ui/toast";
import { RememberLists } from "./list-address";
import { ignoreSecondPresses } from "./single-press";

const createQueryClient = () =>
  new QueryClient({
    defaultOptions: {
      // The server is often on this machine, so being offline says nothing about reaching it.
      // Sharing structure would walk and copy users' data, which can be very large.
      queries: { retry: false, networkMode: "always", structuralSharing: false },
      mutations: { networkMode: "always" },
    },
  });

export function Providers({ children }: { children: ReactNode }) {
  const [queryClient] = useState(createQueryClient);
  useEffect(() => ignoreSecondPresses(queryClient.getMutationCache()), [queryClient]);
  return (
    <ThemeProvider attribute="class" disableTransitionOnChange>
      <QueryClientProvider client={queryClient}>
        <Tooltip.Provider delayDuration={400}>
          {children}
          <Suspense>
            <RememberLists />
          </Suspense>
          <SessionWatch />
          <ConfirmHost />
          <Toaster />
        </Tooltip.Provider>
      </QueryClientProvider>
    </ThemeProvider>
  );
}
