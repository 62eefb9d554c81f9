const ROOM = 80;
/** Of a long script, only this much of each end is looked at. */
const SEARCHED = 4000;

/** What a script says of itself: the one line of comment that opens it, or else the last thing that it gives. */
export function headlineOf(code: string): string | undefined {
  const comment = /^\s*(?:\/\/|#(?!!))[ \t]*(\S.*)\r?\n(?!\/\/|#)/.exec(code.slice(0, SEARCHED))?.[1];
  const given = [...code.slice(-SEARCHED).matchAll(/^(?:result[ \t]*=(?!=)|return\b)(.*(?:\n[ \t})\]].*)*)/gm)].at(
    -1,
  )?.[1];
  return (comment ?? given)?.replace(/\s+/g, " ").trim().replace(/;$/, "").slice(0, ROOM) || undefined;
}
