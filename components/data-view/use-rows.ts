import { useVirtualizer } from "@tanstack/react-virtual";
import { useRef } from "react";

export const ROW_HEIGHT = 22;

/** The rows in and near view, and the padding that stands in for all the others. */
export function useRows(count: number, height = ROW_HEIGHT) {
  const scroller = useRef<HTMLDivElement>(null);
  // eslint-disable-next-line react-hooks/incompatible-library -- The React Compiler is not in use.
  const virtualizer = useVirtualizer({
    count,
    getScrollElement: () => scroller.current,
    estimateSize: () => height,
    overscan: 20,
  });
  const items = virtualizer.getVirtualItems();
  return {
    scroller,
    indexes: items.map(({ index }) => index),
    padding: { paddingTop: items[0]?.start ?? 0, paddingBottom: count * height - (items.at(-1)?.end ?? 0) },
    scrollTo: (index: number, align?: "start") => virtualizer.scrollToIndex(index, { align }),
  };
}
