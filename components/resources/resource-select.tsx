import { ArrowUpRight } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { Setting, withNote, type Frame } from "@/components/fields/setting";
import { Button, Select, type SelectOption } from "@/components/ui";
import { KINDS, useResources, type ResourceKind, type Resources } from "./kinds";

// No name or id has brackets.
const NONE = "(none)";

/** It opens in a tab of its own, and the lists here are read again when the person comes back. */
export const PageLink = ({ href, children }: { href: string; children: ReactNode }) => (
  <Button asChild size="sm" variant="ghost">
    <Link href={href} target="_blank" prefetch={false}>
      {children}
      <ArrowUpRight />
    </Link>
  </Button>
);

/** Adds what a picker has to say of its list to the picker's frame. */
export function withListNotes(frame: Frame, kind: ResourceKind, error: Error | null, missing: string[]): Frame {
  const unknown = missing.length > 0 && `This project has no ${KINDS[kind].noun} named ${missing.join(", ")}.`;
  return withNote(frame, "warning", error ? `The ${kind} could not be listed. ${error.message}` : unknown);
}

interface ResourceSelectProps<Kind extends ResourceKind> {
  kind: Kind;
  frame: Frame;
  /** A script's id, and for any other kind the name. */
  value: string | undefined;
  onChange(value: string | undefined): void;
  describe(item: Resources[Kind]): string;
  /** Which to offer. All unless given. */
  only?(item: Resources[Kind]): boolean;
  /** Offers None. */
  optional?: boolean;
  width?: "long";
}

export function ResourceSelect<Kind extends ResourceKind>(props: ResourceSelectProps<Kind>) {
  const { kind, frame, value, onChange, describe, optional, only = () => true } = props;
  const { items, error, isBarred } = useResources(kind);
  const byId = kind === "scripts";
  const listed = (items ?? []).filter(only).map((item) => ({
    value: byId ? item.id : item.name,
    label: item.name,
    description: describe(item),
  }));
  const unlisted = value && !listed.some((option) => option.value === value) ? value : undefined;
  const options: SelectOption[] = [
    ...(optional ? [{ value: NONE, label: "None" }] : []),
    ...(unlisted ? [{ value: unlisted, label: !byId ? unlisted : items ? "A script that is not here" : "…" }] : []),
    ...listed,
  ];
  const missing = items && unlisted && !items.some(({ name }) => name === unlisted) ? [unlisted] : [];
  const noted = byId
    ? withNote(
        withListNotes(frame, kind, error, []),
        "warning",
        missing[0] && "It was deleted, or is on another server.",
      )
    : withListNotes(frame, kind, error, missing);
  return (
    <Setting {...noted} width={props.width}>
      <Select
        options={options}
        value={value || (optional ? NONE : undefined)}
        placeholder={
          items && listed.length === 0 ? `This project has no ${items.length > 0 ? "such " : ""}${kind} yet` : undefined
        }
        disabled={isBarred || options.length === 0}
        // Inside a form, the list reports an empty choice while its options change.
        onChange={(next) => next && onChange(next === NONE ? undefined : next)}
      />
    </Setting>
  );
}
