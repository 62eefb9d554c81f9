import { patternFor } from "./search";

/** Marks where `query` first occurs. */
export function Highlight({ text, query }: { text: string; query: string }) {
  const at = query ? text.search(patternFor(query)) : -1;
  if (at < 0) return text;
  return (
    <>
      {text.slice(0, at)}
      <mark className="rounded-xs bg-warning-soft text-fg ring-1 ring-warning/40">
        {text.slice(at, at + query.length)}
      </mark>
      {text.slice(at + query.length)}
    </>
  );
}
