// The entry of a bundle of its own, so that every host gets the same build of the glue and it can be given a UTC `Date`.
export { default as instantiate } from "@jitl/quickjs-wasmfile-release-sync/emscripten-module";
export { QuickJSFFI } from "@jitl/quickjs-wasmfile-release-sync/ffi";
