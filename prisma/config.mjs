// For Prisma's own commands only. Comparing two schemas wants an address too, but does not use it.
const { CHECKED_SCHEMA: schema, CHECKED_DATABASE_URL: url = "file::memory:" } = process.env;

export default { schema, datasource: { url } };
