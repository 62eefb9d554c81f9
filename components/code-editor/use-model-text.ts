import { useEffect, useEffectEvent, useRef } from "react";
import { rangeOf } from "./convert";
import type { Model } from "./load-monaco";

/** Replaces only what differs, as one step of the model's undo, so the cursor and the scroll position stay. */
function replaceText(model: Model, text: string) {
  const old = model.getValue();
  if (old === text) return;
  const shortest = Math.min(old.length, text.length);
  let [head, tail] = [0, 0];
  while (head < shortest && old[head] === text[head]) head++;
  // An edit must not start or end inside a surrogate pair, so it takes whole lines.
  head = head && old.lastIndexOf("\n", head - 1) + 1;
  while (tail < shortest - head && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
  while (tail > 0 && old.at(-tail) !== "\n") tail--;
  const range = rangeOf(model, { from: head, to: old.length - tail });
  model.pushStackElement();
  model.pushEditOperations(null, [{ range, text: text.slice(head, text.length - tail) }], () => null);
  model.pushStackElement();
}

/** Keeps a model and a value the same, in both directions. */
export function useModelText(model: Model | undefined, value: string, onChange?: (text: string) => void) {
  const isWriting = useRef(false);
  const unanswered = useRef<string[]>([]);
  const report = useEffectEvent((text: string) => onChange?.(text));

  useEffect(() => {
    // A value that comes back after further typing must not undo that typing.
    const echo = unanswered.current.lastIndexOf(value);
    unanswered.current = echo < 0 ? [] : unanswered.current.slice(echo + 1);
    if (!model || model.isDisposed() || echo >= 0) return;
    isWriting.current = true;
    replaceText(model, value.replace(/\r\n?/g, "\n"));
    isWriting.current = false;
  }, [model, value]);

  useEffect(() => {
    const listener = model?.onDidChangeContent(() => {
      if (isWriting.current) return;
      const text = model.getValue();
      unanswered.current.push(text);
      report(text);
    });
    return () => listener?.dispose();
  }, [model]);
}
