// Sorting with `localeCompare` is common, and asking the sandbox for every comparison would make it very slow.

/** Printable ASCII in the order of en-US. A capital has the rank of its small letter, and follows it in a tie. */
const ORDER = " _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$0123456789abcdefghijklmnopqrstuvwxyz";

const RANKS = Array.from({ length: 128 }, (_, code) => ORDER.indexOf(String.fromCharCode(code).toLowerCase()) + 1);

/** Compares as en-US does with no options, or gives `undefined` if another character could decide the order. */
export function compareAscii(a: string, b: string): number | undefined {
  let tie = 0;
  for (let at = 0; ; at++) {
    const codeA = a.charCodeAt(at);
    const codeB = b.charCodeAt(at);
    // A string that has ended ranks lowest.
    const rankA = at < a.length ? RANKS[codeA] : -1;
    const rankB = at < b.length ? RANKS[codeB] : -1;
    if (!rankA || !rankB) return undefined;
    if (rankA !== rankB) return rankA < rankB ? -1 : 1;
    if (rankA === -1) return tie;
    if (tie === 0 && codeA !== codeB) tie = codeA > codeB ? -1 : 1;
  }
}
