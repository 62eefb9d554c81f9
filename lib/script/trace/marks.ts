/** All that the instrumenter adds stands between these, so that a function's `toString` can leave it out. */
export const [OPENING, CLOSING] = [" /*<runnel*/", "/*runnel>*/"];
