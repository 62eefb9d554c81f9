// The standard signature narrows a read-only array to `any[]`, which would let anything through.
interface ArrayConstructor {
  isArray(value: import("./json").Json | undefined): value is readonly import("./json").Json[];
}
