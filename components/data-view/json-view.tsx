import { useMemo, useState } from "react";
import { Highlight } from "./highlight";
import { jsonLines, type JsonLine } from "./json-lines";
import type { ViewProps } from "./tree-view";
import { useRows } from "./use-rows";
import { colourOf, previewOf, take } from "./values";

const LINE_HEIGHT = 20;
const FIRST_LINES = 2000;
const MAX_LINE_CHARACTERS = 2000;

export function JsonView({ value, label, query, matches }: ViewProps) {
  const [limit, setLimit] = useState(FIRST_LINES);
  const lines = useMemo(() => take(jsonLines(value, matches), limit), [value, matches, limit]);
  const { scroller, indexes, padding } = useRows(lines.length, LINE_HEIGHT);
  // Lines are made as the reader nears the end of those so far.
  if (indexes.at(-1) === limit - 1) setLimit(limit * 2);

  return (
    <div
      ref={scroller}
      role="group"
      aria-label={label}
      tabIndex={0}
      className="h-full overflow-auto px-3 pb-1 focus-inset"
    >
      <pre style={padding} className="text-xs leading-5 text-faint">
        {indexes.map((index) => {
          const { depth, name, value, punctuation } = lines[index] as JsonLine;
          return (
            <div key={index}>
              {"  ".repeat(depth)}
              {name !== undefined && (
                <span className="text-type-key">
                  <Highlight text={`${previewOf(name, MAX_LINE_CHARACTERS)}: `} query={query} />
                </span>
              )}
              {value !== undefined && (
                <span className={colourOf(value)}>
                  <Highlight text={previewOf(value, MAX_LINE_CHARACTERS)} query={query} />
                </span>
              )}
              {punctuation}
            </div>
          );
        })}
      </pre>
    </div>
  );
}
