import { useMutation } from "@tanstack/react-query";
import { useRouter } from "next/navigation";
import { useTransition } from "react";
import { api } from "@/components/account/api";
import { toastError } from "@/components/ui";
import type { NewScript } from "@/lib/sdk";

/** Makes a script and opens it. It stays pending until the page shows, so a second press makes no second script. */
export function useCreateScript(onCreated?: () => void) {
  const router = useRouter();
  const [isOpening, startOpening] = useTransition();
  const { mutate, isPending } = useMutation({
    mutationFn: (script: NewScript) => api.automate.scripts.create(script),
    onSuccess: ({ id }) => {
      onCreated?.();
      startOpening(() => router.push(`/scripts/${id}`));
    },
    onError: (error) => toastError("Could not make the script", error),
  });
  return { create: mutate, isCreating: isPending || isOpening };
}
