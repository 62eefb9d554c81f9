"use client";

import { useQuery } from "@tanstack/react-query";
import { Webhook } from "lucide-react";
import { useEffect, useEffectEvent, useState } from "react";
import { useEditor, useEditorState } from "@/components/editor/editor-context";
import { api, infoQuery } from "@/components/account/api";
import { Button, CopyButton, Notice, Popover, Spinner, toast } from "@/components/ui";
import { triggerOf } from "@/lib/flow/graph";
import type { InputCtx } from "@/lib/flow/schema";
import { messageOf } from "@/lib/flow/step-error";

/** Listens for as long as it is shown. */
function Listener({ onCaptured }: { onCaptured(ctx: InputCtx): void }) {
  const editor = useEditor();
  const publicUrl = useQuery(infoQuery).data?.publicUrl;
  const [{ path, error }, setState] = useState<{ path?: string; error?: unknown }>({});
  const [refusal, setRefusal] = useState<{ message: string; at: Date }>();
  const captured = useEffectEvent(onCaptured);

  useEffect(() => {
    const listening = new AbortController();
    const { signal } = listening;
    const onListening = (path: string) => setState({ path });
    const onRefused = (message: string) => setRefusal({ message, at: new Date() });
    // The server listens at the saved draft's path.
    editor
      .save()
      .then(() => api.flows.captureCall(editor.store.getState().flowId, { signal, onListening, onRefused }))
      .then(
        (ctx) => captured(ctx),
        (error: unknown) => signal.aborted || setState({ error }),
      );
    return () => listening.abort();
  }, [editor]);

  if (error) return <Notice tone="danger">{messageOf(error)}</Notice>;
  const url = path && `${(publicUrl || location.origin).replace(/\/$/, "")}${path}`;
  return (
    <div className="flex flex-col gap-2 text-xs">
      <p role="status" className="flex items-center gap-2 font-medium">
        <Spinner />
        {url ? "Waiting for a call" : "Starting to listen"}
      </p>
      {url && (
        <div className="flex items-center gap-1 rounded-md border bg-sunken py-0.5 pr-0.5 pl-2">
          <code className="min-w-0 flex-1 font-mono wrap-anywhere">{url}</code>
          <CopyButton label="Copy the address" text={url} />
        </div>
      )}
      {refusal && (
        <Notice tone="warning">
          A call at {refusal.at.toLocaleTimeString()} was refused. {refusal.message}
        </Notice>
      )}
      <p className="text-faint">The next request to this address becomes the Input ctx. Keep this panel open.</p>
    </div>
  );
}

/** Takes the Input ctx from a real call, when the trigger is a webhook. */
export function CaptureButton({ onCaptured }: { onCaptured(ctx: InputCtx): void }) {
  const isWebhook = useEditorState((state) => triggerOf(state.flow)?.config.type === "webhook");
  const [open, setOpen] = useState(false);
  if (!isWebhook) return null;

  function finish(ctx: InputCtx) {
    onCaptured(ctx);
    setOpen(false);
    toast.success("The call is now the Input ctx");
  }

  const trigger = (
    <Button size="sm" variant="ghost" icon={<Webhook />}>
      Next call
    </Button>
  );
  return (
    <Popover
      label="Wait for a webhook call"
      side="top"
      align="end"
      className="w-96"
      {...{ open, trigger }}
      onOpenChange={setOpen}
    >
      <Listener onCaptured={finish} />
    </Popover>
  );
}
