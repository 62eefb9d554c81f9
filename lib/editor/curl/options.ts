const SHORT: Record<string, string> = {
  ...{ X: "request", H: "header", d: "data", F: "form", u: "user", b: "cookie", A: "user-agent", e: "referer" },
  ...{ G: "get", I: "head", m: "max-time", T: "upload-file", k: "insecure", x: "proxy", E: "cert", r: "range" },
  ...{ o: "output", w: "write-out", c: "cookie-jar", D: "dump-header" },
};

const WITH_VALUE = new Set([
  ...["request", "url", "url-query", "header", "user", "cookie", "user-agent", "referer", "range", "oauth2-bearer"],
  ...["data", "data-ascii", "data-raw", "data-binary", "data-urlencode", "json", "form", "form-string", "upload-file"],
  ...["max-time", "proxy", "cert", "key", "cacert", "resolve"],
  ...["output", "write-out", "cookie-jar", "dump-header", "connect-timeout", "max-redirs", "retry", "retry-delay"],
]);

/** Those that change only what curl prints, or that say what a step does anyway. */
const QUIET_LETTERS = "sSvifgLNOJ#046";
const FLAGS =
  /^(get|head|insecure|silent|show-error|verbose|include|fail(-with-body)?|globoff|location(-trusted)?|compressed|basic|no-(buffer|progress-meter)|progress-bar|remote-(header-)?name|http[\d.]+|tlsv[\d.]+|ipv[46]|path-as-is)$/;

export type Option = [name: string, value: string];

/** Each by its long name. A word that is no option is a `url`. */
export function optionsIn(words: readonly string[]): Option[] {
  const left = [...words];
  const options: Option[] = [];
  function take(name: string, written: string, attached = ""): void {
    if (!WITH_VALUE.has(name) && !FLAGS.test(name)) throw new Error(`An HTTP step has nothing like curl's ${written}.`);
    const value = WITH_VALUE.has(name) ? attached || left.shift() : "";
    if (value === undefined) throw new Error(`The command ends after ${written}, which needs a value.`);
    options.push([name, value]);
  }
  for (let word; (word = left.shift()) !== undefined;) {
    const [, long, attached] = /^--([^=]+)(?:=(.*))?$/s.exec(word) ?? [];
    if (long) take(long, `--${long}`, attached);
    else if (!word.startsWith("-")) options.push(...(word.trim() ? [["url", word.trim()] as Option] : []));
    else
      for (const [at, letter] of [...word.slice(1)].entries()) {
        if (QUIET_LETTERS.includes(letter)) continue;
        const name = SHORT[letter] ?? "";
        take(name, `-${letter}`, word.slice(at + 2));
        if (WITH_VALUE.has(name)) break;
      }
  }
  return options;
}
