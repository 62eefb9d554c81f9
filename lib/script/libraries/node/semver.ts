/** jsonwebtoken asks only whether Node.js is new enough for PSS and key details, and ./crypto has both. */
export const satisfies = () => true;
