/** Reports a fault of the server's own, which no caller is told about in full. */
export function logFault(doing: string, error: unknown): void {
  console.error(`${new Date().toISOString()} Failed while ${doing}:`, error);
}

export function logNotice(text: string): void {
  console.warn(`${new Date().toISOString()} ${text}`);
}
