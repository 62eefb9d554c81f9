import { DataView } from "@/components/data-view";
import { Badge } from "@/components/ui";
import type { Answer } from "@/lib/sdk";

/** An answer to a webhook's caller. `note` says where it came from, or why nobody got it. */
export function AnswerView({
  answer: { status, headers, body },
  note,
}: {
  answer: Omit<Answer, "step">;
  note: string;
}) {
  return (
    <div className="flex h-full flex-col">
      <div className="flex max-h-40 shrink-0 flex-col gap-1 overflow-y-auto border-b px-3.5 py-2.5 text-xs">
        <p className="mb-0.5 flex items-center gap-2 text-muted">
          <Badge tone={status < 400 ? "success" : "danger"}>{status}</Badge>
          {note}
        </p>
        {Object.entries(headers).map(([name, value]) => (
          <p key={name} className="font-mono wrap-anywhere">
            <span className="text-faint">{name}:</span> {value}
          </p>
        ))}
      </div>
      <div className="min-h-0 flex-1">
        <DataView label="Answer" value={body} />
      </div>
    </div>
  );
}
