// Generates small programs that log as they go, and that often throw.
import fc from "fast-check";

/** `leaves` are texts. In `forms`, each `§` is filled with `inner`, and each `¤` with `other`. */
function grammar(leaves, forms, fill, other = fc.constant("")) {
  const level = fc.memo((depth) =>
    depth <= 1
      ? filled(fc.constantFrom(...leaves), () => other)
      : fc.oneof(
          filled(fc.constantFrom(...leaves), () => other),
          { weight: 2, arbitrary: filled(fc.constantFrom(...forms), (hole) => (hole === "§" ? fill(level()) : other)) },
        ),
  );
  const filled = (texts, partFor) =>
    texts.chain((text) =>
      fc
        .tuple(...(text.match(/[§¤]/g) ?? []).map(partFor))
        .map((parts) => [...parts])
        .map((parts) => text.replace(/[§¤]/g, () => parts.shift())),
    );
  return level;
}

const several = (one, join) => fc.array(one, { minLength: 1, maxLength: 3 }).map(join);

const jsExpression = grammar(
  ["n", "n++", "xs[1]", "o.a", "'s'", "o.b?.c", "typeof later", "xs.length", "(n += 2)", "o.twice", "say(n)"],
  [
    ...["(§) + (§)", "(§) ? (§) : (§)", "(§) && (§)", "(§) ?? (§)", "[§, §]", "({ k: § }).k", "`${§}!`", "say(§)"],
    ...["xs.map((x) => x + (§))", "xs.map(x => ({ x, y: § }))", "(() => (§))()", "((a = (§)) => a)()", "(§, §)"],
    ...["(function () { return this === undefined })()", "(function () { 'use strict'; return [this, §] })()"],
    ...["(function named() { return named.name + arguments.length })(§)", "[...(function* () { yield §; yield })()]"],
    ...[
      "(o.f = function () {}, o.f.name)",
      "({ m() { return [this.v, §] }, v: 1 }).m()",
      "xs.push(§)",
      "[o, n % 2 ? o : null].map(({ a }, at) => [a, at, §])",
      "((f) => f.length + f.name + f)(([a], b) => a)",
      "(o.a = §)",
    ],
    ...[
      "new (class { v = §; get w() { return this.v } })().w",
      "(§).x.y",
      "String((a) => a /2)",
      "([n, o.a] = [n, §])",
    ],
  ],
  (inner) => inner,
)(3);

const jsStatement = grammar(
  [
    ...[
      "say(¤)",
      "n = Number(¤) % 7 || 0",
      "var v = ¤\nsay(v)",
      "{ const f = () => 1, g = class {}; say(f.name + g.name) }",
    ],
    ...[
      "{ const { a, z = ¤ } = o; say([a, z]) }",
      "if (¤) say(1); else say(2)",
      "if (n > 5) throw new Error('at ' + n)",
    ],
    ...[
      "{ try { early } catch (e) { say(e.name) } let early }",
      "debugger",
      ";",
      "if (n > 6) throw n",
      "if (n > 8) return n",
    ],
    ...["Promise.resolve().then(() => say('then'))", "say(eval('1; if (n) 2; else 3'))", "do say(¤); while (0) say(0)"],
    "say((function (d) { function d() {} var d; return typeof d })())",
    "say((() => { 'use strict'; function h() { return 1 } function h() { return 2 } return h() })())",
    "{ let a = 1\nlet b = a\n++a\nsay([a, b]) }",
  ],
  [
    ...[
      "if (¤) {\n§\n} else if (¤) {\n§\n}",
      "for (let i = 0; i < 2; i++) {\n§\n}",
      "for (const x of [1, 2]) {\n§\nsay(x) }",
    ],
    ...[
      "for (var k in { p: 1 }) if (k) {\n§\n}",
      "{ let w = 2; while (w--) {\n§\n} }",
      "for (;;) {\n§\nbreak }",
      "for (const [p, { q = ¤ }] of [[1, o], [2, n % 2 ? o : null]]) {\n§\n}",
    ],
    ";(() => { a: b: for (const i of [1, 2]) { for (;;) { if (i) continue a\nbreak b } }\nc: { break c }\n§\n})()",
    ...["try {\n§\n} catch (e) { say(e?.message ?? e) }", "try {\n§\n} catch { say('c') } finally {\n§\n}"],
    ...["switch (n % 3) { case 0:\n§\ncase 1: break\ndefault:\n§\n}", "{ say(hoisted()); function hoisted() {\n§\n} }"],
    ...[
      ";(async () => { say('a'); await null\n§\nsay(await 1) })().catch((e) => say('late'))",
      "{ class C { static { say('s') } m() {\n§\n} } new C().m() }",
    ],
    ";(async () => { for await (const y of (async function* () { yield 1; yield* [2] })()) {\n§\nsay(y) } })().catch(() => {})",
  ],
  (inner) => several(inner, (all) => all.join("\n")),
  jsExpression,
);

export const javascriptPrograms = fc
  .tuple(
    fc.constantFrom("", "'use strict'\n"),
    several(jsStatement(3), (all) => all.join("\n")),
  )
  .map(
    ([directive, body]) =>
      `${directive}let n = 1, xs = [1, 2]\nconst o = { a: 1, get twice() { return (n *= 2) % 9 } }\n` +
      `function say(v) { console.log(v); return v }\n${body}\nlet later = await 1\nresult = [n, xs, o.a]`,
  );

const pyExpression = grammar(
  ["n", "xs[1]", "o['a']", "'s'", "len(xs)", "say(n)", "Loud()", "None"],
  [
    ...[
      "[§, §]",
      "((§) if (§) else (§))",
      "((§) and (§))",
      "(not (§))",
      "say(§)",
      "(lambda a=(§): a)()",
      "(lambda: §)()",
    ],
    ...["[(x, §) for x in (1, 2) if (§)]", "{str(x): § for x in (1, 2)}", "list(§ for x in (1, 2))", "xs.append(§)"],
    ...["(§)[3]", "(1 + (§))", "sorted((2, 1), key=lambda x: -x)", "f'{[y for y in (1, 2)]=}'", "(lambda: 0).__name__"],
  ],
  (inner) => inner,
)(3);

const indented = (all) => all.join("\n").replace(/^/gm, "    ");
const pyStatement = grammar(
  [
    ...[
      "say(¤)",
      "n += 1",
      "v = w = ¤",
      "a, b = ¤, 2",
      "t: int = ¤",
      "o['a'] = ¤",
      "pass",
      "breakpoint()",
      "assert n < 4, n",
    ],
    ...["if (m := n) > 3: raise ValueError(m)", "print(¤, end='')", "say(1); say(2)", "import math", "'text'"],
    "@dataclasses.dataclass\nclass Row:\n    'Doc.'\n    a: int = 1\n    b: list[int] = None\nsay([repr(Row())[-16:], Row.__doc__])",
  ],
  [
    ...[
      "if ¤:\n§\nelif ¤:\n§\nelse:\n§",
      "for i, j in [(1, 2), (3, 4)]:\n§\nelse:\n§",
      "for i, j in [(1, 2), (3,) * n]:\n§",
      "while True:\n§\n    break",
    ],
    ...[
      "try:\n§\nexcept Exception as e:\n    say(str(e))",
      "try:\n§\nfinally:\n§",
      "with contextlib.suppress(TypeError):\n§",
    ],
    ...["def f(p=1):\n    'Doc.'\n    global n\n§\n    return p\nsay([f(), f.__doc__])"],
    ...["def g():\n    global n\n    yield 1\n§\n    say((yield))\nsay(list(g()))"],
    "async def job(k):\n    global n\n    await asyncio.sleep(0)\n§\n    say(k)\nasync def both():\n    await asyncio.gather(job(1), job(2))\nasyncio.run(both())",
    "match n:\n    case 1 if ¤:\n        say('one')\n    case _:\n        pass\nif n:\n§",
  ],
  (inner) => several(inner, indented),
  pyExpression,
);

export const pythonPrograms = several(pyStatement(3), (all) => all.join("\n")).map(
  (body) =>
    `"""Doc."""\nimport asyncio, contextlib, dataclasses\nn, xs, o = 1, [1, 2], {'a': 1}\n` +
    `def say(v):\n    print(repr(v))\n    return v\n` +
    `class Loud:\n    def __bool__(self): return bool(say('bool'))\n    def __repr__(self): return say('repr')\n` +
    `${body}\nresult = [n, len(xs), __doc__]`,
);
