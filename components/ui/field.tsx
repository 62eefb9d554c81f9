"use client";

import { createContext, use, useId, type ReactNode } from "react";
import { cn } from "./cn";

interface ControlProps {
  id?: string;
  "aria-describedby"?: string;
  "aria-invalid"?: boolean;
}

const NONE: ControlProps = {};
const FieldContext = createContext(NONE);

/** The attributes that tie a control to the label, help and error of the `Field` around it. */
export const useFieldControl = (): ControlProps => use(FieldContext);

/** For a dialog, whose controls are not those of the `Field` that it was opened from. */
export const OutsideField = ({ children }: { children: ReactNode }) => (
  <FieldContext value={NONE}>{children}</FieldContext>
);

interface FieldProps {
  label: ReactNode;
  help?: ReactNode;
  error?: ReactNode;
  /** Shown at the far end of the label's line. */
  aside?: ReactNode;
  /** Puts the control beside the label, as suits a switch. */
  inline?: boolean;
  className?: string;
  children: ReactNode;
}

export function Field({ label, help, error, aside, inline, className, children }: FieldProps) {
  const id = useId();
  const noteId = `${id}-note`;
  const control = { id, "aria-describedby": error || help ? noteId : undefined, "aria-invalid": !!error || undefined };
  return (
    <FieldContext value={control}>
      <div className={cn("flex min-w-0 flex-col gap-1.5", className)}>
        <div className="flex items-center justify-between gap-2">
          <label htmlFor={id} className="text-xs font-medium">
            {label}
          </label>
          {aside}
          {inline && children}
        </div>
        {!inline && children}
        {(error || help) && (
          <div
            id={noteId}
            role={error ? "alert" : undefined}
            className={cn("text-xs", error ? "text-danger" : "text-faint")}
          >
            {error || help}
          </div>
        )}
      </div>
    </FieldContext>
  );
}
