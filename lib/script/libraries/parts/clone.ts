export { default as DOMException } from "core-js-pure/stable/dom-exception";
export { default as structuredClone } from "core-js-pure/stable/structured-clone";
