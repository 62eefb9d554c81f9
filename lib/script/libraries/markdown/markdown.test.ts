import fc from "fast-check";
import { expect, test } from "vitest";
import { html2markdown } from "../parts/helper-markdown";

test.each([
  [
    "<table><tr><td>Order<table><tr><td>Hat</td><td>2</td><td>15</td></tr></table></td></tr></table>",
    "Order\n\n| Hat | 2 | 15 |\n| --- | --- | --- |",
  ],
  [
    "<table><caption>Sales</caption><tr><th>a|b|c<th>n<tr><td><p>1<p>2<td>3<br>4<tr><td><td>x</table>",
    "Sales\n\n| a\\|b\\|c | n |\n| --- | --- |\n| 1 2 | 3 4 |\n|  | x |",
  ],
  [
    "<table><tr><td rowspan=2>a<td colspan=2>b<tr><td>c<td>d</table>",
    "| a | b |  |\n| --- | --- | --- |\n|  | c | d |",
  ],
  ["<tr><td>Hat</td><td>2</td></tr>", "Hat\n\n2"],
  ["10<sup>3</sup> H<sub>2</sub>O <s>9</s> <b>x </b>y", "10<sup>3</sup> H<sub>2</sub>O ~~9~~ **x** y"],
  ['<a href="/a (1)"><h2>Hat</h2><div>15</div></a>', "## [Hat](/a%20%281%29)\n\n[15](/a%20%281%29)"],
  ["<ol start=9><li>a<ol><li>b</ol><li>c<li value=20>d</ol>", "9. a\n   1. b\n10. c\n20. d"],
  ["<ul><li><input type=checkbox checked>Done<li><input type=checkbox>Not</ul>", "- [x] Done\n- [ ] Not"],
  ["<span>one</span>\n<b>two</b>\nthree<br>\n- 4<p>1. Mai<p>-5", "one **two** three  \n\\- 4\n\n1\\. Mai\n\n-5"],
  [
    "2*3 &lt;b&gt; _x_ a_b@a.test <a href=https://a.test>https://a.test</a>",
    "2\\*3 \\<b> \\_x\\_ a_b@a.test <https://a.test>",
  ],
  [
    '<pre><code class="language-js">a  &lt; b\n\n```</code></pre><code>a*b</code>',
    "````js\na  < b\n\n```\n````\n\n`a*b`",
  ],
  [
    "<head><title>T</title><style>a{}</style><body><!-- c --><blockquote>a<p>b</blockquote><hr><img src=a.png alt=A>",
    "> a\n> \n> b\n\n---\n\n![A](a.png)",
  ],
])("%s", (html, markdown) => expect(html2markdown(html)).toBe(markdown));

test("however elements are nested, no text is lost, and none is joined across a block or a cell", () => {
  const blocks = "div p h2 ul ol li table tbody tr td th caption blockquote dl dd".split(" ");
  const { tree } = fc.letrec((tie) => ({
    tree: fc.tuple(
      fc.constantFrom(...blocks, "b", "a", "span", "code", "pre"),
      fc.array(fc.oneof({ maxDepth: 4 }, fc.constant(null), tie("tree")), { maxLength: 3 }),
    ),
  }));
  const property = fc.property(tree, (root) => {
    let count = 0;
    const write = (node) =>
      node ? `<${node[0]}>${node[1].map(write).join("")}</${node[0]}>` : `<div>w${count++}</div>`;
    const words = html2markdown(write(root)).match(/(?:w\d+)+/g) ?? [];
    expect(words.sort()).toEqual(Array.from({ length: count }, (_, n) => `w${n}`).sort());
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});
