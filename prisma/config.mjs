// For Prisma's own commands only. Comparing two schemas wants an address too, but does not use it.
export default { datasource: { url: process.env.MIGRATED_DATABASE_URL ?? "file::memory:" } };
