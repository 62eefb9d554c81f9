/** The most of a file that one call of a script carries. Python's `_files.py` has the same number. */
export const FILE_PIECE_BYTES = 4 * 2 ** 20;

/** These are answered from the run's files on every host, and so are not recorded. */
export const isFileCall = (name: string): boolean => /^files\.(read|text|write)$/.test(name);
