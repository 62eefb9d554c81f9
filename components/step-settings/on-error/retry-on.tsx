import { Setting } from "@/components/fields/setting";
import { Chip, TagInput } from "@/components/ui";
import type { OnError } from "@/lib/flow/schema";

/** A timeout, a rate limit and the server's own faults can pass. Any other refusal would come again. */
const PROPOSED = [408, 429, "5xx"];

const readStatus = (entry: string) => (/^\d+$/.test(entry) ? Number(entry) : entry.toLowerCase());

export function RetryOn({ value, onChange }: { value: OnError["retryOn"]; onChange(value: OnError["retryOn"]): void }) {
  return (
    <Setting label="Retry on these statuses" help="A timeout or a lost connection is always retried.">
      <div className="flex items-start gap-2 *:first:flex-1">
        <TagInput
          placeholder={value ? undefined : "All"}
          value={value?.map(String) ?? []}
          validate={(entry) => (/^[1-5](\d\d|xx)$/i.test(entry) ? undefined : "Give a status, such as 429 or 5xx.")}
          onChange={(entries) => onChange(entries.length > 0 ? entries.map(readStatus) : undefined)}
        />
        {!value && (
          <Chip tone="accent" className="mt-0.5" onClick={() => onChange(PROPOSED)}>
            Only 408, 429 and 5xx
          </Chip>
        )}
      </div>
    </Setting>
  );
}
