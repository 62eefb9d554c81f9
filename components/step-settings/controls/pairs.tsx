import { X } from "lucide-react";
import { TemplateInput } from "@/components/code-editor";
import { cn, IconButton, Input } from "@/components/ui";
import { Setting } from "@/components/fields/setting";
import { blankPair, isBlank, pairFaults, readPairs, writePairs, type Pair } from "../text/pairs";
import { keptAsText } from "../text/values";
import { useTyped, type Notation } from "../use-typed";
import type { ControlProps } from "./control";
import { TypeTag } from "./value";

const after = (rows: readonly Pair[], count: "id" | "namedAt") => Math.max(...rows.map((row) => row[count])) + 1;

/** Names with values. Typing in the blank last row adds one. */
export function PairRows({
  allTyped,
  notation,
  ...props
}: ControlProps & { allTyped: boolean; notation?: Notation<Pair[]> }) {
  const { frame, placeholder = "Value", allowsSecrets } = props;
  const {
    typed: rows,
    refusal,
    type,
  } = useTyped(props, notation ?? { write: (value) => writePairs(value, allTyped), read: readPairs });
  const faults = pairFaults(rows);

  function change(id: number, changes: Partial<Pair>) {
    const next = rows.map((row) => (row.id === id ? { ...row, ...changes } : row));
    type(next.slice(-1).every(isBlank) ? next : [...next, blankPair(after(rows, "id"), allTyped)]);
  }

  return (
    <div role="group" aria-label={frame.label} className="flex flex-col gap-1">
      {rows.map(({ id, name, text, isTyped }, at) => {
        const fault = faults.get(id);
        const warning = isTyped && keptAsText(text);
        const isLast = at === rows.length - 1;
        return (
          <div key={id}>
            <div className="flex items-start gap-1">
              <Input
                mono
                aria-label={`Name ${at + 1}`}
                aria-invalid={fault !== undefined || undefined}
                placeholder={isLast && at > 0 ? "Add another" : "Name"}
                className="w-[32%] max-w-56 shrink-0"
                value={name}
                onChange={({ target }) => change(id, { name: target.value, namedAt: after(rows, "namedAt") })}
              />
              <TemplateInput
                label={`Value ${at + 1}`}
                placeholder={at === 0 ? placeholder : "Value"}
                allowsSecrets={allowsSecrets}
                className="flex-1"
                value={text}
                onChange={(next) => change(id, { text: next })}
              />
              {isTyped && rows.length > 1 && (
                <TypeTag isTemplate text={text} onChange={(next) => change(id, { text: next })} />
              )}
              {rows.length > 1 && (
                <IconButton
                  label={`Remove ${name || "this row"}`}
                  icon={<X />}
                  className={cn(isLast && "invisible")}
                  onClick={({ currentTarget }) => {
                    // The button goes with its row, so the focus moves on to the next.
                    currentTarget.closest("[role=group]")?.children[at + 1]?.querySelector("input")?.focus();
                    type(rows.filter((row) => row.id !== id));
                  }}
                />
              )}
            </div>
            {(fault || warning) && (
              <p role={fault && "alert"} className={cn("my-1 text-xs", fault ? "text-danger" : "text-warning")}>
                {fault || warning}
              </p>
            )}
          </div>
        );
      })}
      {refusal && (
        <p role="alert" className="text-xs text-danger">
          {refusal}
        </p>
      )}
    </div>
  );
}

const PairsControl = (props: ControlProps & { allTyped: boolean }) => (
  <Setting {...props.frame} group>
    <PairRows {...props} />
  </Setting>
);

export const TemplatePairsControl = (props: ControlProps) => <PairsControl {...props} allTyped={false} />;
export const TemplateValuesControl = (props: ControlProps) => <PairsControl {...props} allTyped />;
