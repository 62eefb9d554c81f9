"use client";

import { CircleAlert, CircleCheck, Info, TriangleAlert } from "lucide-react";
import { Toaster as Sonner, toast } from "sonner";
import { messageOf } from "@/lib/flow/step-error";

export { toast };

/** Says what could not be done, and why. */
export const toastError = (title: string, thrown: unknown) =>
  toast.error(title, { description: messageOf(thrown), duration: 10_000 });

export function Toaster() {
  return (
    <Sonner
      position="bottom-center"
      icons={{
        success: <CircleCheck className="text-success" />,
        error: <CircleAlert className="text-danger" />,
        warning: <TriangleAlert className="text-warning" />,
        info: <Info className="text-info" />,
      }}
      toastOptions={{
        unstyled: true,
        classNames: {
          toast:
            "pointer-events-auto flex w-full items-start gap-2.5 rounded-lg border bg-raised px-3 py-2.5 font-sans text-sm text-fg shadow-pop",
          icon: "relative mt-0.75",
          content: "min-w-0 flex-1 wrap-anywhere",
          title: "font-medium",
          description: "line-clamp-6 text-xs text-pretty whitespace-pre-line text-muted!",
          actionButton: "shrink-0 rounded font-medium text-accent hover:underline",
        },
      }}
    />
  );
}
