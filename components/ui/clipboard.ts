/** Pages on plain HTTP have no `navigator.clipboard`, but every page may answer a copy command that a press caused. */
export async function copyText(text: string): Promise<void> {
  if (window.isSecureContext) return navigator.clipboard.writeText(text);
  const write = (event: ClipboardEvent) => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  window.addEventListener("copy", write, true);
  const copied = document.execCommand("copy");
  window.removeEventListener("copy", write, true);
  if (!copied) throw new Error("The browser did not allow it.");
}
