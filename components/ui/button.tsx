"use client";

import { Slot } from "radix-ui";
import type { ComponentProps, ReactNode } from "react";
import { cn } from "./cn";
import { Spinner } from "./spinner";
import { Tooltip } from "./tooltip";

const VARIANTS = {
  primary: "bg-accent text-on-accent shadow-card hover:bg-accent-hover",
  secondary: "border border-line-strong bg-surface text-fg shadow-card hover:bg-ground dark:hover:bg-raised",
  ghost: "text-muted hover:bg-active hover:text-fg aria-expanded:bg-active aria-pressed:bg-active aria-pressed:text-fg",
  danger: "bg-danger text-on-accent shadow-card hover:bg-danger/90",
};

const SIZES = { sm: "h-6 gap-1 px-2 text-xs", md: "h-7 gap-1.5 px-2.5 text-sm", lg: "h-8 gap-2 px-3 text-sm" };

export interface ButtonProps extends ComponentProps<"button"> {
  variant?: keyof typeof VARIANTS;
  size?: keyof typeof SIZES;
  icon?: ReactNode;
  /** Shows a spinner and ignores presses. The button keeps the focus, which a disabled one would lose. */
  loading?: boolean;
  /** Gives the look to the only child, such as a link. */
  asChild?: boolean;
}

export function Button({
  variant = "secondary",
  size = "md",
  icon,
  loading,
  asChild,
  className,
  children,
  onClick,
  ...props
}: ButtonProps) {
  const Element = asChild ? Slot.Root : "button";
  return (
    <Element
      type={asChild ? undefined : "button"}
      aria-disabled={loading || undefined}
      onClick={loading ? (event) => event.preventDefault() : onClick}
      className={cn(
        "inline-flex shrink-0 items-center justify-center rounded-md font-medium whitespace-nowrap transition-colors select-none disabled:pointer-events-none disabled:opacity-50",
        VARIANTS[variant],
        SIZES[size],
        className,
      )}
      {...props}
    >
      {loading ? <Spinner /> : icon}
      <Slot.Slottable>{children}</Slot.Slottable>
    </Element>
  );
}

export interface IconButtonProps extends ButtonProps {
  /** The accessible name, and the tooltip. */
  label: string;
  shortcut?: string;
  tooltipSide?: ComponentProps<typeof Tooltip>["side"];
}

const SQUARES = { sm: "w-6", md: "w-7", lg: "w-8" };

export function IconButton({ label, shortcut, tooltipSide, size = "md", className, ...props }: IconButtonProps) {
  return (
    <Tooltip content={label} shortcut={shortcut} side={tooltipSide}>
      <Button
        variant="ghost"
        size={size}
        aria-label={label}
        className={cn("px-0", SQUARES[size], className)}
        {...props}
      />
    </Tooltip>
  );
}
