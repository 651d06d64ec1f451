// Prints the benchmark's tables, as Markdown.

export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return (sorted[Math.floor(middle)] + sorted[Math.ceil(middle)]) / 2;
}

/** A figure, marked if it misses its target. */
export function versus(value, { least = -Infinity, most = Infinity }) {
  if (Number.isNaN(value)) return "";
  const figure = Math.abs(value) >= 100 ? value.toFixed(0) : String(Number(value.toPrecision(3)));
  if (value < least) return `${figure} (misses ${least})`;
  if (value > most) return `${figure} (misses ${most})`;
  return figure;
}

export function printTable(header, rows) {
  if (rows.length === 0) return;
  const widths = header.map((_, column) => Math.max(...[header, ...rows].map((row) => row[column].length)));
  const line = (cells) => `| ${cells.map((cell, column) => cell.padEnd(widths[column])).join(" | ")} |`;
  console.log([header, widths.map((width) => "-".repeat(width)), ...rows].map(line).join("\n"), "\n");
}
