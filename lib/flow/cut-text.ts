/** The start of a text and an ellipsis. The cut never falls inside a character such as an emoji. */
export const cutAt = (text: string, length: number): string =>
  `${text.slice(0, length).replace(/[\ud800-\udbff]$/, "")}…`;
