const ROOM = 80;
/** Of a long script, only this much of each end is looked at. */
const SEARCHED = 4000;

/** What a script says of itself: the one line of comment that opens it, or else what it gives, or its last statement. */
export function headlineOf(code: string): string | undefined {
  const comment = /^\s*(?:\/\/|#(?!!))[ \t]*(\S.*)\r?\n(?!\/\/|#)/.exec(code.slice(0, SEARCHED))?.[1];
  const end = code.slice(-SEARCHED);
  const given = [...end.matchAll(/^(?:(?:result|output)[ \t]*=(?!=)|return\b)(.*(?:\r?\n[ \t})\]].*)*)/gm)].at(-1)?.[1];
  const line = comment ?? given ?? end.match(/^\w.*/gm)?.at(-1);
  return line?.replace(/\s+/g, " ").trim().replace(/;$/, "").slice(0, ROOM) || undefined;
}
