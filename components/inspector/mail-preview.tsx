import { Paperclip } from "lucide-react";
import { useState, type ReactNode } from "react";
import { useFilled } from "@/components/code-editor";
import { useResources } from "@/components/resources/kinds";
import { Badge, Notice, Segmented } from "@/components/ui";
import { isJsonObject, type Json } from "@/lib/flow/json";
import { jsonToText } from "@/lib/flow/json-text";
import type { Step } from "@/lib/flow/schema";
import { configOf, definitionOf } from "@/lib/steps";

const HEADERS = { from: "From", to: "To", cc: "Cc", bcc: "Bcc", replyTo: "Reply to", subject: "Subject" };
const PARTS = [
  { value: "html", label: "HTML" },
  { value: "text", label: "Text" },
] as const;

/** The frame runs nothing, loads nothing, and follows no link. */
const FRAME_HEAD = `<!doctype html><meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:"><base target="_blank"><style>body{margin:12px;font:14px/1.45 system-ui,sans-serif}</style>`;

const listOf = (value: Json | undefined) => [value ?? []].flat();

/** The message that an Email step would send. Until its data is known, it shows `otherwise`. */
export function MailPreview({ step, otherwise }: { step: Step; otherwise?: ReactNode }) {
  const filled = useFilled(definitionOf(step), configOf(step));
  const connection = useResources("connections").items?.find(({ name }) => name === step.config.connection);
  const [part, setPart] = useState<"html" | "text">("html");
  if (!filled) return otherwise;
  if (!filled.sent)
    return (
      <Notice tone="warning" className="m-2 shrink-0">
        {filled.fault}
      </Notice>
    );
  const { html, text, attachments } = filled.sent;
  const headers: Record<string, Json | undefined> = {
    ...filled.sent,
    from: connection?.type === "smtp" ? connection.from : undefined,
  };
  return (
    <section aria-label="Message" className="flex flex-1 shrink-0 flex-col">
      <div className="flex flex-wrap-reverse items-end justify-end gap-2 border-b px-3 py-2">
        <dl className="grid min-w-0 flex-[1_1_14rem] grid-cols-[auto_1fr] gap-x-3 gap-y-0.5 text-xs">
          {Object.entries(HEADERS).map(
            ([name, label]) =>
              headers[name] !== undefined && (
                <div key={name} className="contents">
                  <dt className="text-faint">{label}</dt>
                  <dd className="line-clamp-2 wrap-anywhere">
                    {listOf(headers[name])
                      .map((one) => jsonToText(one))
                      .join(", ")}
                  </dd>
                </div>
              ),
          )}
        </dl>
        <div className="flex items-center gap-2">
          {html && text && <Segmented label="Part" size="sm" options={PARTS} value={part} onChange={setPart} />}
          <Badge>Preview, not sent</Badge>
        </div>
      </div>
      {html && (part === "html" || !text) ? (
        <iframe
          title="The message's HTML"
          sandbox=""
          srcDoc={FRAME_HEAD + jsonToText(html)}
          className="min-h-32 w-full flex-1 bg-white scheme-light"
        />
      ) : (
        <p className="flex-1 px-3 py-2 whitespace-pre-wrap wrap-anywhere">
          {text ? jsonToText(text) : <span className="text-faint">It has no text yet.</span>}
        </p>
      )}
      {attachments && (
        <ul aria-label="Attachments" className="flex flex-wrap gap-3 border-t px-3 py-2 text-xs">
          {listOf(attachments).map((file, at) => (
            <li key={at} className="flex items-center gap-1">
              <Paperclip className="text-faint" />
              {isJsonObject(file) ? jsonToText(file.filename ?? "A file with no name") : "Not a file"}
            </li>
          ))}
        </ul>
      )}
    </section>
  );
}
