import { useQuery } from "@tanstack/react-query";
import Link from "next/link";
import { useEffect, useRef, useState, type KeyboardEvent } from "react";
import { v4 as newId } from "uuid";
import { createStore, useStore } from "zustand";
import { api } from "@/components/account/api";
import { useEditor, useEditorState } from "@/components/editor/editor-context";
import { Setting } from "@/components/fields/setting";
import { runHref } from "@/components/runs/links";
import { Button, cn, Textarea } from "@/components/ui";
import type { EditorSession } from "@/lib/editor";
import { chatText } from "@/lib/engine/chat";
import { firstReplyIn } from "@/lib/engine/first-reply";
import { cached } from "@/lib/flow/lazy";
import { DEFAULT_SIZE_LIMITS } from "@/lib/flow/limits";

/** It has a run, or else the reason why none started, once that is over. */
type Exchange = { message: string; written?: string; runId?: string; refusal?: string };

const newChat = () => ({ session: newId(), exchanges: [] as Exchange[] });

/** It outlasts a look at another step. */
const chatOf = cached((_editor: EditorSession) => createStore(newChat));

const BUBBLE = "max-w-[85%] rounded-xl px-2.5 py-1.5 whitespace-pre-wrap wrap-anywhere";

function Writing() {
  const reply = useEditorState(({ run }) => (run?.status === "running" ? run.reply : undefined));
  return reply ?? "…";
}

function Answer({ runId, written, refusal }: Exchange) {
  const flowId = useEditorState((state) => state.flowId);
  const { data: run, error } = useQuery({
    queryKey: ["chat-answer", runId],
    queryFn: () => api.runs.get(runId ?? "", { passes: false }),
    enabled: runId !== undefined,
    staleTime: Infinity,
    refetchInterval: ({ state }) => (state.data && !state.data.finishedAt ? 2000 : false),
  });
  const first = run && firstReplyIn(run, DEFAULT_SIZE_LIMITS);
  const said = first ? first.reply.body : run?.status === "succeeded" ? run.output : undefined;
  const fault =
    said === undefined &&
    (refusal ?? error?.message ?? (run?.finishedAt && (run.error?.message ?? "It was cancelled.")));
  const meanwhile = run ? "The run is waiting. Its answer will show here." : runId ? (written ?? "…") : <Writing />;
  return (
    <div className="flex flex-col items-start gap-0.5">
      <p className={cn(BUBBLE, "border bg-surface", fault && "text-danger")}>
        {said === undefined ? fault || meanwhile : chatText(said) || "Done."}
      </p>
      {runId && (
        <Link
          href={runHref(runId, flowId)}
          className="px-2.5 text-2xs text-muted underline underline-offset-2 hover:text-fg"
        >
          Open the run
        </Link>
      )}
    </div>
  );
}

/** Each message is a test run of the draft, which the canvas shows. */
export function LiveChat() {
  const editor = useEditor();
  const chat = chatOf(editor);
  const { session, exchanges } = useStore(chat);
  const isRunning = useEditorState(({ run }) => run?.status === "running");
  const [text, setText] = useState("");
  const log = useRef<HTMLDivElement>(null);
  useEffect(() => void log.current?.scrollTo({ top: 0 }), [exchanges.length]);

  async function send() {
    const message = text.trim();
    if (!message || isRunning) return;
    setText("");
    const sent: Exchange = { message };
    chat.setState({ exchanges: [...exchanges, sent] });
    let written: string | undefined;
    const stop = editor.store.subscribe(({ run }) => (written = run?.reply ?? written));
    await editor.run({ ctx: { input: { message, session } } }).finally(stop);
    const { id, message: why = "The run did not start." } = editor.store.getState().run ?? {};
    const ended = { message, written, ...(id ? { runId: id } : { refusal: why }) };
    chat.setState((now) => ({ exchanges: now.exchanges.map((one) => (one === sent ? ended : one)) }));
  }

  function onKeyDown(event: KeyboardEvent) {
    if (event.key !== "Enter" || event.shiftKey || event.ctrlKey || event.metaKey || event.nativeEvent.isComposing)
      return;
    event.preventDefault();
    void send();
  }

  const aside = exchanges.length > 0 && (
    <Button size="sm" variant="ghost" disabled={isRunning} onClick={() => chat.setState(newChat())}>
      New chat
    </Button>
  );
  return (
    <Setting
      label="Try the draft"
      group
      aside={aside}
      help="Each message runs the draft on the server, with input.message and input.session."
    >
      <div className="rounded-lg border bg-sunken">
        {exchanges.length > 0 && (
          // Reversed, so that it stays at its end as an answer grows.
          <div
            ref={log}
            role="log"
            aria-label="Conversation"
            tabIndex={0}
            className="flex max-h-72 flex-col-reverse overflow-y-auto px-2 pt-2 focus-inset"
          >
            <div className="flex flex-col gap-2">
              {exchanges.map((exchange, at) => (
                <div key={at} className="flex flex-col gap-2">
                  <p className={cn(BUBBLE, "self-end bg-accent text-on-accent")}>{exchange.message}</p>
                  <Answer {...exchange} />
                </div>
              ))}
            </div>
          </div>
        )}
        <div className="flex items-end gap-1.5 p-2">
          <Textarea
            rows={1}
            aria-label="Message"
            placeholder="Write as a visitor would"
            className="min-h-7 resize-none py-1"
            value={text}
            onChange={({ target }) => setText(target.value)}
            onKeyDown={onKeyDown}
          />
          <Button variant="primary" disabled={isRunning || !text.trim()} onClick={send}>
            Send
          </Button>
        </div>
      </div>
    </Setting>
  );
}
