// The whole of the sandboxed frame's own code. It starts the worker that it is sent, and connects it to the page.
addEventListener("message", ({ data: code, ports, source }: MessageEvent<string>) => {
  const [port, troublePort] = ports;
  if (source !== parent || !port) return;
  // A frame with an opaque origin cannot load a module worker from a `blob:` address.
  const worker = new Worker(`data:text/javascript,${encodeURIComponent(code)}`, { type: "module" });
  worker.addEventListener("error", ({ message }) => troublePort?.postMessage(message ?? "it could not be loaded"), {
    once: true,
  });
  worker.postMessage(null, [port]);
});
