"use client";

import { useEffect, useState } from "react";
import { formatDateTime, formatRelative, type Moment } from "./format";

/** The time, read again every `intervalMs`. With `null` it stands still. */
export function useNow(intervalMs: number | null): number {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    if (intervalMs === null) return;
    const timer = setInterval(() => setNow(Date.now()), intervalMs);
    return () => clearInterval(timer);
  }, [intervalMs]);
  return now;
}

export function RelativeTime({ at, className }: { at: Moment; className?: string }) {
  const now = useNow(10_000);
  return (
    <time dateTime={new Date(at).toISOString()} title={formatDateTime(at)} className={className}>
      {formatRelative(at, now)}
    </time>
  );
}
