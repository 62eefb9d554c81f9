export function download(filename: string, content: BlobPart, type: string): void {
  const href = URL.createObjectURL(new Blob([content], { type }));
  Object.assign(document.createElement("a"), { href, download: filename }).click();
  // Some browsers start reading only after the click has returned.
  setTimeout(() => URL.revokeObjectURL(href), 10_000);
}
