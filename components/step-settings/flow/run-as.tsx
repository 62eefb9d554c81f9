import { useQuery } from "@tanstack/react-query";
import { ROLE_LABELS } from "@/components/account/roles";
import { useHasRole } from "@/components/account/use-role";
import { useEditor, useEditorState } from "@/components/editor/editor-context";
import { usersQuery } from "@/components/resources/people-queries";
import { Select, type SelectOption } from "@/components/ui";
import { updateFlow } from "@/lib/editor";
import type { Flow } from "@/lib/flow/schema";
import { Setting, withNote } from "@/components/fields/setting";

const ANYONES_CHOICES: SelectOption[] = [
  {
    value: "publisher",
    label: "The publisher",
    description: "Whoever published the version, with the rights they have at the time",
  },
  { value: "public", label: "The public", description: "Only what collection rules give the public role" },
];

const PERSON = "person:";

function runAsOf(choice: string): Flow["runAs"] {
  if (choice.startsWith(PERSON)) return { userId: choice.slice(PERSON.length) };
  return choice === "public" ? choice : undefined;
}

export function RunAs() {
  const editor = useEditor();
  const isOwner = useHasRole("owner");
  const runAs = useEditorState((state) => state.flow.runAs) ?? "publisher";
  const { data: people, error } = useQuery(usersQuery);
  const chosen = typeof runAs === "string" ? runAs : PERSON + runAs.userId;
  const options = ANYONES_CHOICES.concat(
    (people ?? []).map(({ id, name, email, role }) => ({
      value: PERSON + id,
      label: name,
      description: `${email} · ${ROLE_LABELS[role].label}`,
      disabledReason: isOwner ? undefined : "Only an owner can publish as a chosen person",
    })),
  );
  const isUnlisted = !options.some(({ value }) => value === chosen);
  if (isUnlisted) options.push({ value: chosen, label: people ? "Someone who is not here" : "…" });

  function warning() {
    if (error) return `The people could not be listed. ${error.message}`;
    if (people && isUnlisted) return "That person is not in this project. Choose another before you publish.";
    return typeof runAs === "object" && !isOwner && "Only an owner can publish this flow while it runs as a person.";
  }

  const frame = {
    label: "Run As",
    help: "Whose rights a webhook or scheduled run has, and who $user is. A run that you start always acts as you.",
  };
  return (
    <Setting {...withNote(frame, "warning", warning())}>
      <Select
        options={options}
        value={chosen}
        onChange={(choice) => editor.edit((flow) => updateFlow(flow, { runAs: runAsOf(choice) }))}
      />
    </Setting>
  );
}
