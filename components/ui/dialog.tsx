"use client";

import { X } from "lucide-react";
import { Dialog as Radix } from "radix-ui";
import { useRef, useState, type ReactNode } from "react";
import { Button } from "./button";
import { cn } from "./cn";
import { OutsideField } from "./field";
import { FLOATING } from "./styles";

const WIDTHS = { sm: "max-w-md", md: "max-w-xl", lg: "max-w-3xl", xl: "max-w-5xl" };

interface DialogProps {
  open: boolean;
  onOpenChange(open: boolean): void;
  title: ReactNode;
  description?: ReactNode;
  footer?: ReactNode;
  size?: keyof typeof WIDTHS;
  role?: "dialog" | "alertdialog";
  /** For the scrolling body. */
  className?: string;
  children?: ReactNode;
}

export const Dialog = ({ open, ...props }: DialogProps) =>
  open && (
    <OutsideField>
      <OpenDialog {...props} />
    </OutsideField>
  );

function OpenDialog(props: Omit<DialogProps, "open">) {
  const { onOpenChange, title, description, footer, size = "md", role = "dialog", className, children } = props;
  // Radix hands the focus back only to a trigger of its own, and these dialogs open from anywhere.
  const [opener] = useState(() => globalThis.document?.activeElement);
  // The second click of a double click on what opened it lands outside it.
  const isSecondClick = useRef(false);
  return (
    <Radix.Root open onOpenChange={onOpenChange}>
      <Radix.Portal>
        <Radix.Overlay
          onMouseDown={(event) => {
            isSecondClick.current = event.detail > 1 && event.target === event.currentTarget;
            if (isSecondClick.current) event.preventDefault();
          }}
          className="fixed inset-0 z-50 flex not-data-[state=closed]:animate-appear items-start justify-center bg-scrim px-2 pt-2 md:px-4 md:pt-[10vh]"
        >
          <Radix.Content
            role={role}
            {...(!description && { "aria-describedby": undefined })}
            // In a code editor, Escape closes the suggestions and frees the Tab key.
            onEscapeKeyDown={(event) => (event.target as Element).closest(".runnel-monaco") && event.preventDefault()}
            onPointerDownOutside={(event) => isSecondClick.current && event.preventDefault()}
            onCloseAutoFocus={() => opener instanceof HTMLElement && opener.focus()}
            className={cn(
              FLOATING,
              "relative flex max-h-[calc(100dvh-1rem)] md:max-h-[82vh] w-full flex-col rounded-xl",
              WIDTHS[size],
            )}
          >
            <div className="px-5 py-4 wrap-anywhere">
              <Radix.Title className="pr-7 text-base font-semibold">{title}</Radix.Title>
              {description && (
                <Radix.Description className="mt-1 text-pretty text-muted">{description}</Radix.Description>
              )}
            </div>
            {children && <div className={cn("min-h-0 overflow-y-auto px-5 pt-0.5 pb-5", className)}>{children}</div>}
            {footer && <div className="flex flex-wrap items-center justify-end gap-2 border-t px-5 py-3">{footer}</div>}
            <Radix.Close asChild>
              <Button variant="ghost" aria-label="Close" icon={<X />} className="absolute top-3.5 right-3.5 w-7 px-0" />
            </Radix.Close>
          </Radix.Content>
        </Radix.Overlay>
      </Radix.Portal>
    </Radix.Root>
  );
}
