import type { ReactNode } from "react";
import { useReadOnly } from "@/components/editor/editor-context";
import { cn, Field } from "@/components/ui";
import { useReveal } from "./reveal";

export interface Note {
  severity: "error" | "warning";
  message: string;
}

/** What surrounds a control. */
export interface Frame {
  label: string;
  /** What `revealSetting` knows it by. */
  name?: string;
  help?: ReactNode;
  notes?: readonly Note[];
  /** Shown at the far end of the label's line. */
  aside?: ReactNode;
}

/** Adds a note to a frame, if there is a message. */
export const withNote = (frame: Frame, severity: Note["severity"], message: string | false | undefined): Frame =>
  message ? { ...frame, notes: [{ severity, message }, ...(frame.notes ?? [])] } : frame;

/** Settings flow in lines, so that short ones share a line while there is room. */
export const SETTING_LINES = "flex flex-wrap items-start gap-x-3 gap-y-4";
const WIDTHS = { own: "max-w-full", short: "flex-[1_1_7rem]", long: "flex-[4_1_15rem]", line: "basis-full" };

interface SettingProps extends Frame {
  width?: keyof typeof WIDTHS;
  inline?: boolean;
  /** The children are several controls, or one that names itself. */
  group?: boolean;
  children: ReactNode;
}

export function Setting({
  name,
  label,
  help,
  notes = [],
  aside,
  width = "line",
  inline,
  group,
  children,
}: SettingProps) {
  const box = useReveal(name);
  const readOnly = useReadOnly();
  const messages = (severity: Note["severity"]) =>
    [...new Set(notes.filter((note) => note.severity === severity).map(({ message }) => message))].map((message) => (
      <p key={message}>{message}</p>
    ));
  const [errors, warnings] = [messages("error"), messages("warning")];
  const error = errors.length > 0 && errors;
  const advice = (help || warnings.length > 0) && (
    <>
      {warnings.length > 0 && <div className="mb-0.5 text-warning">{warnings}</div>}
      {help}
    </>
  );
  // The label's line keeps one height, so that settings side by side line up whatever is beside their labels.
  const beside = aside && <div className="-my-1 ml-auto flex items-center gap-1">{aside}</div>;
  const setting = (
    <div ref={box} className={cn("flex min-w-0 scroll-my-3 flex-col gap-1.5 wrap-anywhere", WIDTHS[width])}>
      {group ? (
        <>
          <div className="flex items-center gap-2 text-xs font-medium">
            {label}
            {beside}
          </div>
          {children}
          {error && (
            <div role="alert" className="text-xs text-danger">
              {error}
            </div>
          )}
        </>
      ) : (
        <Field {...{ label, error, inline }} aside={beside} help={advice}>
          {children}
        </Field>
      )}
      {(group || error) && advice && <div className="text-xs text-faint">{advice}</div>}
    </div>
  );
  if (!readOnly) return setting;
  return (
    <fieldset disabled className="contents [&_:disabled]:opacity-85 [&_button]:pointer-events-none">
      {setting}
    </fieldset>
  );
}
