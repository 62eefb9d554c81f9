// The entry of the `formats-pdf` bundle.
import { getDocument } from "unpdf/pdfjs";
import { messageOf } from "@/lib/flow/step-error";
import type { Reading } from "./job";
import { count, refuse } from "./refuse";

async function readPages(data: Uint8Array): Promise<string[]> {
  const task = getDocument({ data, verbosity: 0, useWasm: false, useSystemFonts: true, stopAtErrors: true });
  try {
    const pdf = await task.promise;
    const pages: string[] = [];
    for (let number = 1; number <= pdf.numPages; number++) {
      const { items } = await (await pdf.getPage(number)).getTextContent();
      pages.push(items.map((item) => ("str" in item ? item.str + (item.hasEOL ? "\n" : "") : "")).join(""));
    }
    return pages;
  } finally {
    await task.destroy();
  }
}

export async function readPdf(bytes: Uint8Array): Promise<Reading> {
  const pages = await readPages(bytes).catch((error: unknown) =>
    /password/i.test(messageOf(error))
      ? refuse("The PDF is protected by a password. Save a copy without one.")
      : refuse(`The PDF is damaged: ${messageOf(error)}`),
  );
  const blank = pages.flatMap((text, at) => (text.trim() ? [] : at + 1));
  if (blank.length === pages.length) refuse("The PDF has no text. A scan is a picture, and needs OCR first.");
  const warnings =
    blank.length > 0 ? [`These pages have no text, and may be scans: ${blank.slice(0, 20).join(", ")}.`] : [];
  return { value: pages, facts: [count(pages.length, "page")], warnings };
}
