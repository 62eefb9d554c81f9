const LINE_FEED = 10;

/** Cuts a stream into lines, and keeps at most `maxBytes` of each. `onLine` returns false when it wants no more. */
export function createLineReader(maxBytes: number, onLine: (line: string) => boolean) {
  let parts: Buffer[] = [];
  let size = 0;
  let isWanted = true;

  function keep(part: Buffer) {
    if (size < maxBytes) parts.push(part.subarray(0, maxBytes - size));
    size += part.length;
  }

  function finishLine() {
    const line = Buffer.concat(parts).toString();
    [parts, size] = [[], 0];
    isWanted = onLine(line);
  }

  return {
    write(chunk: Buffer): void {
      for (let at = 0; isWanted && at < chunk.length;) {
        const end = chunk.indexOf(LINE_FEED, at);
        if (end === -1) return keep(chunk.subarray(at));
        keep(chunk.subarray(at, end));
        finishLine();
        at = end + 1;
      }
    },
    end(): void {
      if (isWanted && size > 0) finishLine();
    },
  };
}
