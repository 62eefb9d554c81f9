import type { ReactNode } from "react";
import { cn } from "@/components/ui";

export const DIFF_BOX = "overflow-hidden rounded-md border bg-sunken font-mono text-xs leading-5";

const LOOKS = {
  "+": { Element: "ins", mark: "+", line: "bg-success-soft [&_mark]:bg-success/20", sign: "text-success" },
  "-": { Element: "del", mark: "−", line: "bg-danger-soft [&_mark]:bg-danger/20", sign: "text-danger" },
  " ": { Element: "span", mark: "", line: "text-muted", sign: "" },
} as const;
export type Sign = keyof typeof LOOKS;

export function DiffLine({ sign, number, children }: { sign: Sign; number?: number; children: ReactNode }) {
  const look = LOOKS[sign];
  return (
    <div className={cn("flex pr-2", look.line)}>
      {number !== undefined && <span className="w-9 shrink-0 text-right text-faint select-none">{number}</span>}
      <span className={cn("w-6 shrink-0 text-center select-none", look.sign)}>{look.mark}</span>
      <look.Element className="min-w-0 wrap-anywhere whitespace-pre-wrap no-underline">{children}</look.Element>
    </div>
  );
}
