import { useEffect, useRef, useState } from "react";
import { usePageKey } from "@/components/shell/use-page-key";
import { SearchInput } from "@/components/ui";
import { MAX_SEARCH_CHARS } from "@/lib/sdk/runs";
import type { SetFilters } from "./filter-bar";

const TYPING_MS = 250;

/** What is typed reaches the address after a pause. A change of the address, such as Back, replaces it. */
export function RunSearch({ search = "", onChange }: { search?: string; onChange: SetFilters }) {
  const box = useRef<HTMLInputElement>(null);
  const [{ text, given, sent }, setState] = useState({ text: search, given: search, sent: search });
  if (search !== given) setState({ text: search === sent ? text : search, given: search, sent: search });
  usePageKey("/", () => box.current?.focus());

  const wanted = text.trim();
  useEffect(() => {
    if (wanted === sent) return;
    const timer = setTimeout(() => {
      setState((state) => ({ ...state, sent: wanted }));
      onChange({ search: wanted || null });
    }, TYPING_MS);
    return () => clearTimeout(timer);
  }, [wanted, sent, onChange]);

  return (
    <SearchInput
      ref={box}
      label="Search runs"
      placeholder="Search input and errors"
      shortcut="/"
      maxLength={MAX_SEARCH_CHARS}
      value={text}
      onChange={(typed) => setState((state) => ({ ...state, text: typed }))}
      className="w-56"
    />
  );
}
