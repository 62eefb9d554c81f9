/** Packages that go into the server's and the SDK's files. The kinds use nine icons of a set that takes 37 MB. */
export const BUNDLED = { lucide: "./node_modules/lucide/dist/esm/lucide.mjs" };
