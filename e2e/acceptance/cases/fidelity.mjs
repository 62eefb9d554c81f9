// Values that arrive as they were given, and interpreters that answer as Node.js and CPython do.
import { jsonata } from "../exchanges.mjs";
import { chain, equal, fails, gives, has, js, named, py, setState, webhook } from "../kit.mjs";

const NESTED_TABLE = "<table><tr><td><table><tr><td>Hat</td><td>2</td><td>15</td></tr></table></td></tr></table>";
const strftime = (formats) =>
  py(
    `from datetime import datetime\nresult = [datetime(2024, 3, 5, 16, 5).strftime(f) for f in ${JSON.stringify(formats)}]`,
  );

export default () => [
  gives("an iterator as a value", js("result = new Map([['a', 1]]).values()"), {}, [1]),
  gives("a query as a value", js("result = new URLSearchParams('a=1&b=2&b=3')"), {}, { a: "1", b: ["2", "3"] }),
  fails("a value with nothing to write", js("result = { seen: new WeakSet() }"), {
    message: has("at seen is of type WeakSet"),
  }),
  {
    name: "a large float stays a number through state and Python",
    flow: chain(
      named("a", js("result = 1.5 * 1e18")),
      setState("keep", { n: "{{last_output}}" }),
      named("b", py("result = [state['n'], type(state['n']).__name__]")),
      js("result = [last_output[0] / 1e18, last_output[1]]"),
    ),
    expect: { output: [1.5, "float"] },
  },
  {
    name: "1.5e18 in a webhook body is a number, and is answered as digits",
    async play({ publish }) {
      const { post } = await publish(webhook(chain(js("result = [typeof input.a, input.a]"))));
      equal((await post('{"a":1.5e18}')).text, '["number",1500000000000000000]');
    },
  },

  gives("JSONata leaves an empty list empty", jsonata('{"orders": $count($), "from": {"app": "till"}}'), [], {
    orders: 0,
    from: { app: "till" },
  }),
  gives(
    "JSONata with an offset written +05:30",
    jsonata("$fromMillis(1709649000000, '[H01]:[m01]', '+05:30')"),
    {},
    "20:00",
  ),
  gives(
    "html2markdown keeps nested cells apart",
    js("result = helpers.html2markdown(input.html).match(/\\w+/g)"),
    { html: NESTED_TABLE },
    ["Hat", "2", "15"],
  ),

  gives("RegExp.$1", js("/(\\d+)-(\\d+)/.test('12-34')\nresult = [RegExp.$1, RegExp.$2]"), {}, ["12", "34"]),
  gives(
    "dates that are not strict ISO",
    js("result = ['2024-03-05t14:30:00z', 'March 5, 2024 2:30 PM'].map(Date.parse)"),
    {},
    [1709649000000, 1709649000000],
  ),
  gives("a stack opens with its message", js("result = new Error('boom').stack.includes('boom')"), {}, true),
  gives("toBase64", js("result = new Uint8Array([1, 2]).toBase64()"), {}, "AQI="),
  gives(
    "a printed format",
    js("console.log('%s has %d%%', 'Ann', 5, 'left')", { style: "print" }),
    {},
    "Ann has 5% left",
  ),
  gives("strftime with glibc's directives", strftime(["%d %b %l:%M %p", "%Y %k", "%-I%P", "%^b", "100%"]), {}, [
    "05 Mar  4:05 PM",
    "2024 16",
    "4pm",
    "MAR",
    "100%",
  ]),
  fails("a locale that is not there", py("import locale\nlocale.setlocale(locale.LC_ALL, 'de_DE.UTF-8')"), {
    message: has("unsupported locale"),
  }),
  gives(
    "pbkdf2",
    py("import hashlib\nresult = hashlib.pbkdf2_hmac('sha1', b'password', b'salt', 1).hex()[:8]"),
    {},
    "0c60c80f",
  ),
];
