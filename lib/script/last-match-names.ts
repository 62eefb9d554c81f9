/** The properties of `RegExp` that tell of the last match. */
export const LAST_MATCH_NAMES = [
  ..."$1 $2 $3 $4 $5 $6 $7 $8 $9 $_ $& $+ $` $'".split(" "),
  ...["input", "lastMatch", "lastParen", "leftContext", "rightContext"],
];
