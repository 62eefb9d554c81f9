import { ArrowDown, ArrowUp, Plus, Trash2 } from "lucide-react";
import { useState } from "react";
import { Button, IconButton } from "@/components/ui";
import type { OnError } from "@/lib/flow/schema";
import type { ConfigForm } from "../config-form";
import { ValueControl } from "../controls/value";
import { Setting, SETTING_LINES } from "@/components/fields/setting";
import { ChangedSettings } from "./changed-settings";

type Fallback = NonNullable<OnError["fallbacks"]>[number];

interface FallbacksProps {
  form: ConfigForm;
  onChange(fallbacks: Fallback[], typing?: string): string | undefined;
}

export function Fallbacks({ form, onChange }: FallbacksProps) {
  const fallbacks = form.step.onError?.fallbacks ?? [];
  const firstValue = fallbacks.findIndex((fallback) => "value" in fallback);
  // Fallbacks have no ids, so what is half typed in one must not stay behind when another takes its place.
  const [order, setOrder] = useState(0);

  function rearrange(next: Fallback[]) {
    setOrder(order + 1);
    onChange(next);
  }
  const swap = (at: number) => rearrange(fallbacks.toSpliced(at, 2, ...fallbacks.slice(at, at + 2).reverse()));
  const replace = (at: number, fallback: Fallback) => onChange(fallbacks.with(at, fallback), `fallback ${at}`);
  // A fixed value always works, so other settings are only of use before it.
  const addSettings = () =>
    rearrange(fallbacks.toSpliced(firstValue < 0 ? fallbacks.length : firstValue, 0, { config: {} }));

  return (
    <Setting label="Fallbacks" notes={form.problems.filter(({ field }) => field === "onError")} group>
      {fallbacks.map((fallback, at) => (
        <div key={at} role="group" aria-label={`Fallback ${at + 1}`} className="rounded-lg border">
          <div className="flex h-8 items-center gap-0.5 rounded-t-[7px] border-b bg-sunken pr-1 pl-2.5 text-xs">
            <span className="mr-auto font-medium">
              <span className="mr-2 text-faint tabular-nums">{at + 1}</span>
              {"value" in fallback ? "A fixed value" : "Changed settings"}
            </span>
            <IconButton
              size="sm"
              label="Try earlier"
              icon={<ArrowUp />}
              disabled={at === 0}
              onClick={() => swap(at - 1)}
            />
            <IconButton
              size="sm"
              label="Try later"
              icon={<ArrowDown />}
              disabled={at === fallbacks.length - 1}
              onClick={() => swap(at)}
            />
            <IconButton
              size="sm"
              label="Remove this fallback"
              icon={<Trash2 />}
              onClick={() => rearrange(fallbacks.toSpliced(at, 1))}
            />
          </div>
          <div key={order} className={`${SETTING_LINES} p-2.5`}>
            {firstValue >= 0 && at > firstValue && (
              <p className="basis-full text-xs text-warning">
                This is never tried: the fixed value before it always works.
              </p>
            )}
            {"value" in fallback ? (
              <ValueControl
                frame={{ label: "Value" }}
                initial={null}
                value={fallback.value ?? undefined}
                onChange={(value = null) => replace(at, { value })}
              />
            ) : (
              <ChangedSettings
                step={form.step}
                id={`${form.id}/fallback ${at}`}
                written={fallback.config}
                onChange={(config) => replace(at, { config })}
              />
            )}
          </div>
        </div>
      ))}
      <div className="flex flex-wrap gap-1.5">
        <Button size="sm" icon={<Plus />} onClick={addSettings}>
          Changed settings
        </Button>
        <Button
          size="sm"
          icon={<Plus />}
          disabled={firstValue >= 0}
          onClick={() => onChange([...fallbacks, { value: null }])}
        >
          A fixed value
        </Button>
      </div>
    </Setting>
  );
}
