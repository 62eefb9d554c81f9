import { cached } from "@/lib/flow/lazy";
import type { OperationSummary } from "./operation";

/** With a space before each word, so that `includes` can ask for the start of one. */
const spaced = (text: string) =>
  ` ${text
    .replace(/(?<=\p{Ll})(?=\p{Lu})/gu, " ")
    .replace(/[^\p{L}\p{N}]+/gu, " ")
    .trim()} ${text.replace(/[^\p{L}\p{N}]+/gu, " ")} `.toLowerCase();

const textsOf = cached((operations: readonly OperationSummary[]) =>
  operations.map((operation) => {
    const { id, summary, method, path, tags = [] } = operation;
    return { operation, name: spaced(`${summary} ${id}`), all: spaced([summary, id, method, path, ...tags].join(" ")) };
  }),
);

/** Those with every word of the search. First come those that it names, and of those the most plainly named. */
export function searchOperations(operations: readonly OperationSummary[], search: string): OperationSummary[] {
  const words = search.toLowerCase().match(/[\p{L}\p{N}]+/gu);
  if (!words) return [...operations];
  const cost = ({ operation: { id, summary, deprecated }, name }: ReturnType<typeof textsOf>[number]) =>
    id === search.trim()
      ? -1
      : 1000 * words.filter((word) => !name.includes(` ${word}`)).length +
        (deprecated ? 500 : 0) +
        (summary || id).length;
  return textsOf(operations)
    .filter(({ all }) => words.every((word) => all.includes(` ${word}`)))
    .map((found) => ({ operation: found.operation, cost: cost(found) }))
    .sort((a, b) => a.cost - b.cost)
    .map(({ operation }) => operation);
}
