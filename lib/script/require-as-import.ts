const REQUIRE =
  /^([ \t]*)(?:const|let|var)\s+([\w$]+|\{[\w$\s,:]*\})\s*=\s*require\(\s*(["'])([^"'\n]+)\3\s*\)(?=[ \t]*(;|$|\/\/))/gm;

/** Each `const name = require("library")` of a script, with the import that does the same. */
export const requiresIn = (code: string) =>
  Array.from(code.matchAll(REQUIRE), ({ 0: whole, 1: indent = "", 2: names = "", 4: specifier = "", index }) => ({
    specifier,
    isIndented: indent !== "",
    from: index + indent.length,
    to: index + whole.length,
    text: `import ${names.replace(/\s*:\s*/g, " as ")} from "${specifier}"`,
  }));
