import { strToU8, zipSync } from "fflate";
import lock from "pyodide/pyodide-lock.json";
import { expect, test } from "vitest";
import { PYTHON_TAG, WHEEL_ABI } from "./runtime-files";
import { nativeModule } from "./testing/native-module";
import { testSandbox } from "./testing/python";

const wheel = (files) =>
  zipSync(
    Object.fromEntries(
      Object.entries(files).map(([path, file]) => [path, typeof file === "string" ? strToU8(file) : file]),
    ),
  );

const WHEELS = {
  "shop_tools-1.2-py3-none-any.whl": wheel({
    "shop/__init__.py": "from .tax import gross\nseen = []",
    "shop/tax.py": "import rates\ndef gross(net):\n    return net * rates.VAT",
    "shop/broken.py": "def (",
    "shop/names.txt": "pen",
    "shop_tools-1.2.dist-info/METADATA": "Metadata-Version: 2.1\nName: shop-tools\nVersion: 1.2\n",
  }),
  "rates-1.0-py3-none-any.whl": wheel({ "rates-1.0.data/purelib/rates.py": "VAT = 2" }),
  [`fast-1.0-cp${PYTHON_TAG}-cp${PYTHON_TAG}-pyemscripten_${WHEEL_ABI}_wasm32.whl`]: wheel({
    [`fast.cpython-${PYTHON_TAG}-wasm32-emscripten.so`]: nativeModule("fast"),
  }),
  "linux-1.0-cp314-cp314-manylinux_2_28_x86_64.whl": wheel({ "linux.py": "" }),
  "torn-1.0-py3-none-any.whl": strToU8("not a zip archive, though it is long enough to be one"),
};
const { sandbox, run, valueOf, errorOf } = testSandbox(WHEELS);

test("the tags are those of the installed Pyodide", () => {
  expect([lock.info.python.split(".", 2).join(""), lock.info.abi_version]).toEqual([PYTHON_TAG, WHEEL_ABI]);
});

test("no wheel is read until a script may import one", async () => {
  const { valueOf, requested } = testSandbox(WHEELS);
  expect(await valueOf("import json\nresult = 1")).toBe(1);
  expect(requested.filter((path) => path.startsWith("wheels/"))).toEqual([]);
  expect(await valueOf("result = __import__('ra' + 'tes').VAT")).toBe(2);
});

test("wheels import each other, and have their data files and metadata", async () => {
  const code = `import shop, importlib.metadata as m, importlib.resources as r
result = [shop.gross(4), r.files("shop").joinpath("names.txt").read_text(), m.version("shop-tools")]`;
  expect(await valueOf(code)).toEqual([8, "pen", "1.2"]);
});

test("a module is compiled between runs, and nothing else of it is kept", async () => {
  await valueOf("import shop\nshop.seen.append(1)\ntry: import shop.broken\nexcept SyntaxError: pass");
  await sandbox.warm();
  const code = `import importlib.machinery
importlib.machinery.SourceFileLoader.source_to_code = None
import shop
result = [shop.seen, shop.gross(1), shop.gross.__code__.co_filename]`;
  expect(await valueOf(code)).toEqual([[], 2, "/wheels/shop/tax.py"]);
  expect((await errorOf("import shop.broken")).message).toContain("SyntaxError");
  expect((await errorOf("import shop\nopen(shop.__file__, 'w')")).message).toContain("PermissionError");
});

test("an error inside a wheel is placed on the script's line", async () => {
  expect(await errorOf("import shop\nshop.gross(None)")).toMatchObject({ reason: "exception", line: 2 });
});

test("a native module loads afresh in each run", async () => {
  const code =
    "import ctypes, fast\nresult = [fast.__name__, hasattr(fast, 'left'), ctypes.CDLL(fast.__file__).answer()]\nfast.left = 1";
  for (let turn = 0; turn < 2; turn++) expect(await valueOf(code)).toEqual(["fast", false, 42]);
});

test("a failed import says which wheels were skipped, and why", async () => {
  const { error, warnings } = await run("import linux");
  expect(error.reason).toBe("library");
  expect(warnings).toEqual([expect.stringMatching(/linux-1.0.*pure Python/), expect.stringMatching(/torn-1.0.*zip/)]);
});
