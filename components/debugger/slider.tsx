import type { CSSProperties, ReactNode } from "react";
import { cn } from "@/components/ui";
import "./slider.css";

interface SliderProps {
  label: string;
  /** From 0 to `count` - 1. */
  value: number;
  count: number;
  valueText: string;
  onChange(value: number): void;
  /** Ticks, placed by a share of the track's width. */
  children?: ReactNode;
  className?: string;
}

export const shareOf = (value: number, count: number): number => value / Math.max(1, count - 1);

export function Slider({ label, value, count, valueText, onChange, children, className }: SliderProps) {
  return (
    <div className={cn("relative flex min-w-16 flex-1 items-center", className)}>
      <div aria-hidden className="pointer-events-none absolute inset-x-1.5 inset-y-0">
        {children}
      </div>
      <input
        type="range"
        aria-label={label}
        aria-valuetext={valueText}
        max={count - 1}
        value={value}
        onChange={({ target }) => onChange(target.valueAsNumber)}
        style={{ "--share": shareOf(value, count) } as CSSProperties}
        className="runnel-slider relative w-full"
      />
    </div>
  );
}
