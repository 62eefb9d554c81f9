export { default as parse } from "core-js-pure/actual/json/parse";
