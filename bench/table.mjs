/** Rows that share their keys, as a Markdown table that also reads well in a terminal. */
export function formatTable(rows) {
  const headings = Object.keys(rows[0]);
  const lines = [headings, ...rows.map((row) => headings.map((heading) => row[heading]))];
  const widths = headings.map((_, column) => Math.max(...lines.map((cells) => cells[column].length)));
  lines.splice(
    1,
    0,
    widths.map((width) => "-".repeat(width)),
  );
  return lines.map((cells) => `| ${cells.map((cell, column) => cell.padEnd(widths[column])).join(" | ")} |`).join("\n");
}

export const formatMs = (ms) => `${ms.toFixed(Math.abs(ms) < 10 ? 2 : 0)} ms`;
export const formatMib = (mib) => `${mib.toFixed(0)} MiB`;
export const formatRatio = (ratio) => `${ratio.toFixed(ratio < 1 ? 2 : 1)}×`;

/** A row that sets a figure beside the one that its target is relative to. Without that one it gives no verdict. */
export function compare(work, figure, base, { format = formatMs, against = "Node-RED", atMost, atLeast }) {
  const row = { Work: work, Runnel: format(figure), Against: "", Ratio: "", Target: "", Met: "" };
  if (base === undefined) return row;
  const ratio = figure / base;
  return {
    ...row,
    Against: `${against}: ${format(base)}`,
    Ratio: formatRatio(ratio),
    Target: atMost ? `at most ${atMost}×` : `at least ${formatRatio(atLeast)}`,
    Met: (atMost ? ratio <= atMost : ratio >= atLeast) ? "yes" : "no",
  };
}

export const underTarget = (work, ms, targetMs) => ({
  ...compare(work, ms, undefined, {}),
  Target: `under ${formatMs(targetMs)}`,
  Met: ms < targetMs ? "yes" : "no",
});
