// What the python build stage calls. It runs in Node.js, and is no part of the sandbox.
export { makeImage } from "./image";
export { makeZoneFiles } from "./zones";
