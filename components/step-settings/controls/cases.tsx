import { ArrowDown, ArrowUp, Plus, X } from "lucide-react";
import { ExpressionInput } from "@/components/code-editor";
import { Setting, withNote } from "@/components/fields/setting";
import { Button, IconButton, Input } from "@/components/ui";
import { freeName } from "@/lib/editor/ids";
import { casesSchema, nameClash, type Case } from "@/lib/steps/switch/cases";
import { useTyped } from "../use-typed";
import type { ControlProps } from "./control";

/** The id stays with a case as it moves, and so does its editor. */
type Row = Case & { id: number };

const LINES = { min: 1, max: 8 };

function readRows(rows: Row[]): Case[] {
  const cases = rows.map(({ port, when }) => ({ port: port.trim(), when }));
  const clash = cases.map((_, at) => nameClash(cases, at)).find(Boolean);
  if (clash) throw new Error(clash);
  return cases;
}

/** A switch's cases, in the order in which they are tried. */
export function CasesControl(props: ControlProps) {
  const { frame, initial } = props;
  const {
    typed: rows,
    refusal,
    type,
  } = useTyped<Row[]>(props, {
    write: (value) => casesSchema.parse(value ?? initial).map((one, id) => ({ ...one, id })),
    read: readRows,
  });
  const change = (row: Row, changes: Partial<Case>) =>
    type(rows.map((other) => (other === row ? { ...row, ...changes } : other)));
  const move = (row: Row, to: number) => type(rows.filter((other) => other !== row).toSpliced(to, 0, row));
  function add() {
    const port = freeName(`case_${rows.length + 1}`, new Set(rows.map((row) => row.port)));
    type([...rows, { id: Math.max(-1, ...rows.map(({ id }) => id)) + 1, port, when: "" }]);
  }

  const help = "The previous output leaves by the first case whose JavaScript holds, or else by otherwise.";
  return (
    <Setting {...withNote({ ...frame, help }, "error", refusal)} group>
      {rows.map((row, at) => (
        <div key={row.id} className="@container flex flex-wrap items-start gap-1">
          <Input
            aria-label={`Name of case ${at + 1}`}
            placeholder="Name"
            className="h-8 w-32 shrink-0 @max-md:w-auto @max-md:min-w-0 @max-md:flex-1"
            value={row.port}
            onChange={({ target }) => change(row, { port: target.value })}
          />
          <div className="min-w-0 flex-1 @max-md:order-last @max-md:mb-1.5 @max-md:basis-full">
            <ExpressionInput
              language="javascript"
              label={`Condition of case ${at + 1}`}
              placeholder="e.g. input.total > 100"
              lines={LINES}
              value={row.when}
              onChange={(when) => change(row, { when })}
            />
          </div>
          <div className="flex py-0.5">
            {/* With a name refused, the flow could not tell which case had moved or gone, and would lose edges. */}
            <IconButton
              label={`Try ${row.port} earlier`}
              icon={<ArrowUp />}
              disabled={at === 0 || !!refusal}
              onClick={() => move(row, at - 1)}
            />
            <IconButton
              label={`Try ${row.port} later`}
              icon={<ArrowDown />}
              disabled={at === rows.length - 1 || !!refusal}
              onClick={() => move(row, at + 1)}
            />
            <IconButton
              label={`Remove ${row.port || "this case"}`}
              icon={<X />}
              disabled={!!refusal}
              onClick={() => type(rows.filter((other) => other !== row))}
            />
          </div>
        </div>
      ))}
      <Button size="sm" variant="ghost" icon={<Plus />} className="w-fit" disabled={!!refusal} onClick={add}>
        Add a case
      </Button>
    </Setting>
  );
}
