import { FileJson, Upload, X } from "lucide-react";
import { useRef, useState } from "react";
import { Setting, withNote } from "@/components/fields/setting";
import { Button, IconButton, Input, Select } from "@/components/ui";
import { APPS, findApp, type App } from "@/lib/apps";
import { DEFAULT_SIZE_LIMITS, formatBytes } from "@/lib/flow/limits";
import { decodeText } from "@/lib/flow/text";
import type { DocumentInfo } from "@/lib/sdk";
import { PageLink } from "../resource-select";
import type { Form } from "../use-form";
import { paramsText, valuesOf, type ConnectionValues } from "./connection-form";

const OTHER = "(other)";

/** All of a connection to the app but its credential. */
export function valuesOfApp({ id, baseUrl, auth }: App): Partial<ConnectionValues> {
  const own =
    auth.type === "oauth2-code"
      ? { ...auth, params: paramsText(auth.params), sendIn: "body" as const }
      : { type: auth.type };
  return { app: id, baseUrl, ...own, ...(auth.type === "header" && { header: auth.name }) };
}

export function AppSelect({ form: { values, set } }: { form: Form<ConnectionValues> }) {
  const options = [{ value: OTHER, label: "Another API" }, ...APPS.map(({ id, name }) => ({ value: id, label: name }))];
  function choose(id: string) {
    const app = findApp(id);
    // One service's key must not be left to go to another.
    if (id) set({ ...valuesOf(), ...(app && valuesOfApp(app)) });
  }
  return (
    <Setting label="App">
      <Select options={options} value={values.app || OTHER} onChange={choose} />
    </Setting>
  );
}

export const KeyHelp = ({ app: { name, key } }: { app: App }) => (
  <div className="basis-full rounded-md bg-hover p-2.5 pb-1.5 text-xs text-muted">
    <p className="mb-1">{key.steps}</p>
    <div className="-ml-2">
      <PageLink href={key.url}>Get it from {name}</PageLink>
    </div>
  </div>
);

/** What to send: `undefined` keeps the stored document, and `null` removes it. */
export function documentOf({ documentUrl, documentFile, dropsDocument }: ConnectionValues, stored?: DocumentInfo) {
  return documentFile?.text ?? (documentUrl.trim() || (dropsDocument && stored ? null : undefined));
}

function describe({ title, version, operations, unfollowed }: DocumentInfo) {
  const count = `${operations.toLocaleString("en")} operation${operations === 1 ? "" : "s"}`;
  const note = `${unfollowed} of its references lead to another file or nowhere, so what they describe is not typed.`;
  return { name: [`${title} ${version}`.trim(), count].filter(Boolean).join(" · "), warning: unfollowed > 0 && note };
}

export function DocumentField({
  form: { values, set, text },
  stored,
}: {
  form: Form<ConnectionValues>;
  stored?: DocumentInfo;
}) {
  const picker = useRef<HTMLInputElement>(null);
  const [fault, setFault] = useState<string>();
  const kept = values.dropsDocument || values.documentFile ? undefined : stored;
  const { name = values.documentFile?.name, warning = false } = kept ? describe(kept) : {};

  async function upload(file?: File) {
    if (!file) return;
    const { requestBytes } = DEFAULT_SIZE_LIMITS;
    if (file.size > requestBytes) return setFault(`The file is larger than the limit of ${formatBytes(requestBytes)}.`);
    const content = decodeText(new Uint8Array(await file.arrayBuffer()));
    setFault(content === undefined ? "The file is not UTF-8 text. Save it as that." : undefined);
    if (content !== undefined) set({ documentFile: { name: file.name, text: content } });
  }

  const frame = {
    label: "OpenAPI document",
    help: "Optional. It gives steps a form for each operation, and scripts their types.",
  };
  const again = kept?.url && (
    <Button size="sm" variant="ghost" onClick={() => set({ dropsDocument: true, documentUrl: kept.url })}>
      Read it again
    </Button>
  );
  return (
    <Setting {...withNote(withNote(frame, "warning", warning), "error", fault)} group aside={again}>
      <div className="flex items-center gap-1.5">
        {name ? (
          <div className="flex h-7 min-w-0 flex-1 items-center gap-2 rounded-md border pl-2">
            <FileJson className="text-faint" />
            <span className="flex-1 truncate">{name}</span>
            <IconButton
              label="Remove the document"
              icon={<X />}
              onClick={() => set(kept ? { dropsDocument: true, documentUrl: "" } : { documentFile: null })}
            />
          </div>
        ) : (
          <Input
            mono
            type="url"
            aria-label="The OpenAPI document's address"
            placeholder="e.g. https://api.example.com/openapi.json"
            {...text("documentUrl")}
          />
        )}
        <Button icon={<Upload />} onClick={() => picker.current?.click()}>
          Upload
        </Button>
        <input
          ref={picker}
          hidden
          type="file"
          accept=".json,.yaml,.yml"
          aria-label="OpenAPI file"
          onChange={({ target }) => void upload(target.files?.[0]).finally(() => (target.value = ""))}
        />
      </div>
    </Setting>
  );
}
