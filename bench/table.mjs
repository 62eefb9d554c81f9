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
