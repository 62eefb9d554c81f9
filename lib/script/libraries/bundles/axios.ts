import host from "guest:host";
import * as axios from "axios";

/** Looks `fetch` up for each request, since whether there is one differs from run to run. */
const request: typeof fetch = (...args) =>
  host.features.network ? fetch(...args) : Promise.reject(new Error("HTTP requests not allowed in isolated VM"));

// With no Request or Response, axios hands `fetch` a plain URL and options, and does not ask for streams.
Object.assign(axios.default.defaults, { adapter: "fetch", env: { fetch: request, Request: null, Response: null } });

const main = { ...axios };

export const open = () => main;
