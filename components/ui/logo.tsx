import { cn } from "./cn";

export function Logo({ className }: { className?: string }) {
  return (
    <svg aria-hidden viewBox="0 0 24 24" className={cn("size-5 shrink-0", className)}>
      <rect width="24" height="24" rx="6.5" className="fill-accent" />
      <path
        d="M5 10.5c3.5 0 3.5-3 7-3s3.5 3 7 1M5 15.5c3.5 2 3.5-2 7-2s3.5 3 7 3"
        fill="none"
        strokeWidth="2"
        strokeLinecap="round"
        className="stroke-on-accent"
      />
    </svg>
  );
}
