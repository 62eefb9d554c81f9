// What can be added to a flow: each kind of step, and each operation of an app.
import { APPS, operationsOf } from "@/lib/apps";
import { STEP_KINDS } from "@/lib/steps";
import { api } from "@/lib/steps/api";
import { STEP_GROUPS, type StepDefinition } from "@/lib/steps/define-step";

export interface Choice extends Pick<StepDefinition, "kind" | "label" | "description" | "keywords"> {
  /** A kind's is its name. */
  id: string;
  preset?: { app: string; operation: string };
}

const KINDS = STEP_KINDS.map((definition) => ({ ...definition, id: definition.kind }));
const OPERATIONS = APPS.flatMap((app) =>
  operationsOf(app).map(({ id, label }): Choice => ({
    ...{ id: `${app.id}.${id}`, kind: api.kind, label, description: "", keywords: app.keywords },
    preset: { app: app.id, operation: id },
  })),
);

export const CHOICES: readonly Choice[] = [...KINDS, ...OPERATIONS];

const FILLERS = new Set(["a", "an", "the", "to", "in", "into", "on", "of", "from", "with", "my"]);
const VERBS = [
  ["add", "create", "append", "insert", "new", "write"],
  ["read", "get", "list", "find", "search", "fetch"],
  ["change", "update", "edit", "upsert"],
  ["send", "post"],
  ["delete", "remove", "clear", "bin", "trash"],
];

export const wordsOf = (text: string): string[] => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];

/** Those that a search finds: first by their names, and then by other words for them. */
export function findChoices(search: string): Choice[] {
  const typed = wordsOf(search);
  const words = typed.length > 1 ? typed.filter((word) => !FILLERS.has(word)) : typed;
  if (words.length === 0) return search.trim() ? [] : [...CHOICES];
  const alike = (word: string) => VERBS.find((verbs) => verbs.includes(word)) ?? [word];
  const having = (
    all: readonly Choice[],
    textsOf: (choice: Choice) => (string | undefined)[],
    spell = (word: string) => [word],
  ) =>
    all.filter((choice) => {
      const own = wordsOf(textsOf(choice).join(" "));
      return words.every((word) => spell(word).some((one) => own.some((other) => other.startsWith(one))));
    });
  const name = ({ label }: Choice) => [label];
  const known = ({ label, keywords = [] }: Choice) => [label, ...keywords];
  return [
    ...new Set([
      ...having(KINDS, name),
      ...having(KINDS, known),
      ...having(OPERATIONS, name),
      ...having(KINDS, (choice) => [...known(choice), choice.description]),
      ...having(OPERATIONS, known),
      ...having(OPERATIONS, known, alike),
    ]),
  ];
}

/** The kinds under their headings. A search gives one list with no heading, best first, with the apps' operations. */
export function groupChoices(search: string, isOffered: (choice: Choice) => boolean = () => true) {
  const groups: { heading?: string; choices: Choice[] }[] = search.trim()
    ? [{ choices: findChoices(search).filter(isOffered) }]
    : STEP_GROUPS.map((heading) => ({
        heading,
        choices: KINDS.filter((one) => one.group === heading && isOffered(one)),
      }));
  return groups.filter(({ choices }) => choices.length > 0);
}
