import { Download, Eye, File } from "lucide-react";
import { useEffect, useEffectEvent, useState } from "react";
import { Button, Dialog, EmptyState, formatCount, plural, Spinner } from "@/components/ui";
import { isStored, type FileValue } from "@/lib/flow/file";
import { formatBytes } from "@/lib/flow/limits";
import { messageOf } from "@/lib/flow/step-error";
import { downloadFile } from "./downloads";
import { fieldActions } from "./fields";
import { canShow, show, type Shown } from "./read-file";
import { TableView } from "./table-view";
import { fileNameOf } from "./values";

const MAX_CHARACTERS = 50_000;

/** What was last shown stays until the next file is read, so a preview that changes at each key does not flicker. */
function useShown(file: FileValue) {
  const [shown, setShown] = useState<Shown | { fault: string }>();
  const load = useEffectEvent((signal: AbortSignal) =>
    show(file, signal)
      .catch((error: unknown) => ({ fault: messageOf(error) }))
      .then((next) => signal.aborted || setShown(next)),
  );
  const content = isStored(file) ? file.id : file.base64;
  useEffect(() => {
    const replaced = new AbortController();
    void load(replaced.signal);
    return () => replaced.abort();
  }, [content, file.contentType, file.filename]);
  return [shown, setShown] as const;
}

/** An image, a table or text. It fills its parent. */
export function FileContent({ file }: { file: FileValue }) {
  const [shown, setShown] = useShown(file);
  const name = fileNameOf(file);
  if (!shown) return <EmptyState icon={<Spinner />} title="Opening the file…" />;
  if ("fault" in shown) return <EmptyState title="This file cannot be shown" description={shown.fault} />;
  if ("rows" in shown) {
    if (shown.rows.length === 0) return <EmptyState title="This file has no rows" />;
    return (
      <div className="flex h-full flex-col">
        <div className="min-h-0 flex-1">
          <TableView value={shown.rows} at={[]} label={name} query="" fields={fieldActions({})} />
        </div>
        <p className="shrink-0 px-3 py-1 text-2xs text-faint">
          {plural(shown.rows.length, "row")}, as Read file gives them
        </p>
      </div>
    );
  }
  if ("image" in shown)
    return (
      <div className="flex h-full items-center justify-center p-3">
        <img
          src={shown.image}
          alt={name}
          onError={() => setShown({ fault: "It is not the image that its type says." })}
          className="max-h-full max-w-full rounded border object-contain"
        />
      </div>
    );
  return (
    <div role="group" aria-label={name} tabIndex={0} className="h-full overflow-auto px-3 py-1.5 text-xs focus-inset">
      <pre className="leading-5 wrap-anywhere whitespace-pre-wrap">{shown.text.slice(0, MAX_CHARACTERS)}</pre>
      {shown.text.length > MAX_CHARACTERS && (
        <p className="mt-2 text-faint">These are its first {formatCount(MAX_CHARACTERS)} characters.</p>
      )}
    </div>
  );
}

const DownloadButton = ({ file, children }: { file: FileValue; children: string }) => (
  <Button size="sm" icon={<Download />} aria-label="Download file" onClick={() => downloadFile(file)}>
    {children}
  </Button>
);

export const FileDialog = ({ file, onClose }: { file: FileValue; onClose(): void }) => (
  <Dialog
    open
    size="xl"
    onOpenChange={onClose}
    title={fileNameOf(file)}
    description={formatBytes(file.size)}
    footer={<DownloadButton file={file}>Download file</DownloadButton>}
    className="px-2 pb-2"
  >
    <div className="h-[min(55vh,32rem)]">
      <FileContent file={file} />
    </div>
  </Dialog>
);

/** `isShown` when its content is already beneath it. */
export function FileBar({ file, isShown }: { file: FileValue; isShown?: boolean }) {
  const [isOpen, setIsOpen] = useState(false);
  return (
    <div className="mx-2 mb-1.5 flex shrink-0 items-center gap-1.5 rounded-md border bg-sunken py-1 pr-1 pl-2 text-xs">
      <File className="text-faint" />
      <span className="truncate font-medium">{fileNameOf(file)}</span>
      <span className="flex-1 whitespace-nowrap text-faint @max-3xs:invisible @max-3xs:w-0">
        {formatBytes(file.size)}
      </span>
      {!isShown && canShow(file) && (
        <Button
          size="sm"
          variant="ghost"
          icon={<Eye />}
          aria-label={`View ${fileNameOf(file)}`}
          onClick={() => setIsOpen(true)}
        >
          View
        </Button>
      )}
      <DownloadButton file={file}>Download</DownloadButton>
      {isOpen && <FileDialog file={file} onClose={() => setIsOpen(false)} />}
    </div>
  );
}
