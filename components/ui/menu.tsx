"use client";

import { Check } from "lucide-react";
import { ContextMenu as Context, DropdownMenu as Dropdown } from "radix-ui";
import { createContext, use, type ReactElement, type ReactNode } from "react";
import { cn } from "./cn";
import { Kbd } from "./kbd";
import { FLOATING, LIST_ITEM } from "./styles";

// The two kinds of menu have parts of the same shape, so one set of items serves both.
const Parts = createContext<typeof Dropdown | typeof Context>(Dropdown);

const PANEL = cn(FLOATING, "max-h-(--radix-popper-available-height) max-w-80 min-w-44 overflow-y-auto p-1");

interface MenuProps
  extends Dropdown.DropdownMenuContentProps, Pick<Dropdown.DropdownMenuProps, "open" | "onOpenChange"> {
  trigger: ReactElement;
}

export function Menu({ trigger, open, onOpenChange, className, ...props }: MenuProps) {
  return (
    <Dropdown.Root modal={false} open={open} onOpenChange={onOpenChange}>
      <Dropdown.Trigger asChild>{trigger}</Dropdown.Trigger>
      <Dropdown.Portal>
        <Parts value={Dropdown}>
          <Dropdown.Content
            align="end"
            sideOffset={4}
            collisionPadding={8}
            className={cn(PANEL, className)}
            {...props}
          />
        </Parts>
      </Dropdown.Portal>
    </Dropdown.Root>
  );
}

interface ContextMenuProps extends Pick<Context.ContextMenuProps, "onOpenChange"> {
  items: ReactNode;
  children: ReactElement;
}

export function ContextMenu({ items, onOpenChange, children }: ContextMenuProps) {
  return (
    <Context.Root modal={false} onOpenChange={onOpenChange}>
      <Context.Trigger asChild>{children}</Context.Trigger>
      <Context.Portal>
        <Context.Content collisionPadding={8} className={PANEL}>
          <Parts value={Context}>{items}</Parts>
        </Context.Content>
      </Context.Portal>
    </Context.Root>
  );
}

interface MenuItemProps {
  onSelect(event: Event): void;
  icon?: ReactNode;
  description?: string;
  shortcut?: string;
  /** Makes the item one of a set of choices. */
  checked?: boolean;
  danger?: boolean;
  disabled?: boolean;
  children: ReactNode;
}

export function MenuItem({ icon, description, shortcut, checked, danger, children, ...props }: MenuItemProps) {
  const { Item } = use(Parts);
  const choice = checked !== undefined && { role: "menuitemradio", "aria-checked": checked };
  return (
    <Item className={cn(LIST_ITEM, "items-start", danger && "text-danger")} {...choice} {...props}>
      {icon && <span className={cn("mt-0.75", !danger && "text-faint")}>{icon}</span>}
      <span className="min-w-0 flex-1">
        {children}
        {description && <span className="block text-xs text-faint">{description}</span>}
      </span>
      {shortcut && <Kbd keys={shortcut} className="mt-px ml-4" />}
      {checked && <Check className="mt-0.75 text-accent" />}
    </Item>
  );
}

export function MenuSeparator() {
  const { Separator } = use(Parts);
  return <Separator className="-mx-1 my-1 h-px bg-line" />;
}

export function MenuLabel({ children }: { children: ReactNode }) {
  const { Label } = use(Parts);
  return <Label className="px-2 py-1 text-2xs font-medium text-faint">{children}</Label>;
}
