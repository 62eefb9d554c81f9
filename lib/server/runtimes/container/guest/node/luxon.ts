// A bundle of its own, for scripts that use Luxon without installing it.
export * from "luxon";
