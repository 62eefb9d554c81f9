"use client";

import { useRef, useState, type KeyboardEvent, type PointerEvent, type ReactNode } from "react";
import { cn } from "./cn";
import { useStored } from "./use-stored";

interface SplitProps {
  /** The name under which the size is remembered. */
  id: string;
  /** The handle's accessible name. */
  label: string;
  direction?: "row" | "column";
  /** The pane that has a size in pixels. The other takes the rest. */
  sized?: "first" | "second";
  defaultSize: number;
  minSize?: number;
  /** What the other pane always keeps. */
  minRest?: number;
  /** On a phone the panes lie one above the other, with these classes for their heights, and cannot be resized. */
  stacked?: [first: string, second: string];
  className?: string;
  /** When one is `null` or `false`, the other fills the space and keeps its state. */
  children: [ReactNode, ReactNode];
}

const KEY_STEPS: Record<string, number> = { ArrowLeft: -24, ArrowUp: -24, ArrowRight: 24, ArrowDown: 24 };

export function Split(props: SplitProps) {
  const { direction = "row", sized = "second", defaultSize, minSize = 120, minRest = 120, stacked, children } = props;
  const [stored, store] = useStored(`split.${props.id}`, defaultSize);
  const [dragged, setDragged] = useState<number>();
  const box = useRef<HTMLDivElement>(null);
  const size = dragged ?? stored;
  const isRow = direction === "row";
  const hasBoth = children.every(Boolean);

  function measure() {
    const { left, top, width, height } = (box.current as HTMLElement).getBoundingClientRect();
    const length = isRow ? width : height;
    const clamp = (wanted: number) => Math.round(Math.max(minSize, Math.min(wanted, length - minRest)));
    return { start: isRow ? left : top, length, clamp };
  }

  function onPointerMove(event: PointerEvent) {
    if (!event.currentTarget.hasPointerCapture(event.pointerId)) return;
    const { start, length, clamp } = measure();
    const offset = (isRow ? event.clientX : event.clientY) - start;
    setDragged(clamp(sized === "first" ? offset : length - offset));
  }

  function onKeyDown(event: KeyboardEvent) {
    const step = KEY_STEPS[event.key];
    if (!step) return;
    event.preventDefault();
    event.stopPropagation();
    const { clamp } = measure();
    store(clamp(clamp(size) + (sized === "first" ? step : -step)));
  }

  const pane = (place: "first" | "second", content: ReactNode) =>
    content && (
      <div
        className={cn(
          "relative min-h-0 min-w-0 flex-1",
          stacked && ["max-md:flex-none!", stacked[place === "first" ? 0 : 1]],
        )}
        style={hasBoth && place === sized ? { flex: `0 0 min(${size}px, 100% - ${minRest}px)` } : undefined}
      >
        {content}
      </div>
    );

  return (
    <div
      ref={box}
      className={cn(
        "flex size-full min-h-0 min-w-0",
        !isRow && "flex-col",
        stacked && "max-md:flex-col",
        props.className,
      )}
    >
      {pane("first", children[0])}
      {hasBoth && (
        <div
          role="separator"
          tabIndex={0}
          aria-label={props.label}
          aria-orientation={isRow ? "vertical" : "horizontal"}
          aria-valuenow={size}
          aria-valuemin={minSize}
          aria-valuemax={Math.max(size, 4000)}
          onPointerDown={(event) => {
            event.preventDefault();
            event.currentTarget.setPointerCapture(event.pointerId);
          }}
          onPointerMove={onPointerMove}
          onLostPointerCapture={() => {
            store(size);
            setDragged(undefined);
          }}
          onDoubleClick={() => store(defaultSize)}
          onKeyDown={onKeyDown}
          className={cn(
            "relative z-10 shrink-0 basis-px touch-none bg-line outline-accent transition-colors after:absolute hover:bg-accent focus-visible:bg-accent focus-visible:outline-1 focus-visible:outline-offset-0",
            stacked && "max-md:pointer-events-none",
            isRow
              ? "cursor-col-resize after:-inset-x-1 after:inset-y-0"
              : "cursor-row-resize after:inset-x-0 after:-inset-y-1",
          )}
        />
      )}
      {pane("second", children[1])}
    </div>
  );
}
