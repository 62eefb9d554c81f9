// The smallest extension module, assembled here because the tests have no C compiler.

const text = (name) => [name.length, ...Buffer.from(name)];
const sized = (bytes) => [bytes.length, ...bytes];
const list = (items) => [items.length, ...items.flat()];
const section = (id, bytes) => [id, ...sized(bytes)];
const [I32, FUNCTION_TYPE, CONST, CALL, GET, TEE, STORE, END] = [0x7f, 0x60, 0x41, 0x10, 0x20, 0x22, 0x36, 0x0b];
const takes = (count) => [FUNCTION_TYPE, ...list(Array(count).fill([I32])), 1, I32];

/** A side module whose `PyInit_NAME` gives an empty module definition, and whose `answer` gives 42. */
export function nativeModule(name) {
  // def = calloc(63, 1); def->m_name = calloc(1, 1); return PyModuleDef_Init(def);
  const init = [
    1,
    1,
    I32,
    CONST,
    63,
    CONST,
    1,
    CALL,
    0,
    TEE,
    0,
    CONST,
    1,
    CONST,
    1,
    CALL,
    0,
    STORE,
    2,
    20,
    GET,
    0,
    CALL,
    1,
    END,
  ];
  return Uint8Array.from([
    ...[0, ...Buffer.from("asm"), 1, 0, 0, 0],
    ...section(0, [...text("dylink.0"), ...section(1, [0, 0, 0, 0])]),
    ...section(1, list([takes(0), takes(1), takes(2)])),
    ...section(
      2,
      list([
        [...text("env"), ...text("calloc"), 0, 2],
        [...text("env"), ...text("PyModuleDef_Init"), 0, 1],
        [...text("env"), ...text("memory"), 2, 0, 0],
      ]),
    ),
    ...section(3, list([[0], [0]])),
    ...section(
      7,
      list([
        [...text(`PyInit_${name}`), 0, 2],
        [...text("answer"), 0, 3],
      ]),
    ),
    ...section(10, list([sized(init), sized([0, CONST, 42, END])])),
  ]);
}
