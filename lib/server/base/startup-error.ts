/** Something that the operator must put right. Its message is one sentence that says how, and is all that is printed. */
export class StartupError extends Error {}
