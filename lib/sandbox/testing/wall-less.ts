const AsyncFunction = (async () => {}).constructor;

/**
 * A sandbox with no walls of its own: a job's code runs as its host's own JavaScript, with `link`, `assets` and the
 * `extras` in scope. It stands for a script that has got out of its interpreter, so the outer walls are tested alone.
 */
export const wallLess =
  (extras = {}) =>
  (assets) => ({
    warm: async () => {},
    inspect: async () => "all",
    async run(job, link) {
      link.started();
      const scope = { link, assets, ...extras };
      const value = await AsyncFunction(...Object.keys(scope), job.source.code)(...Object.values(scope));
      return { valueJson: JSON.stringify(value), warnings: [], cpuTimeMs: 0 };
    },
  });
