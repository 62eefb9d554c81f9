/** A code fence or a prompt that was copied along. */
export const BEFORE_CURL = /^\s*(```\w*\s+)?(#.*\n\s*)*([$%>]\s+)?(?=curl)/;

export const isCurl = (text: string): boolean => /^curl(\.exe)?\s+(?![=(.])/.test(text.replace(BEFORE_CURL, ""));
