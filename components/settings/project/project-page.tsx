"use client";

import { useMutation } from "@tanstack/react-query";
import { checkSession, useSignedIn } from "@/components/account/session";
import { api } from "@/components/account/api";
import { Button, confirm, Field, Input, LoadingState, Notice, plural, toast, toastError } from "@/components/ui";
import type { Project } from "@/lib/sdk";
import { DEFAULT_PROJECT_ID, RETENTION_DAYS, SCRIPT_QUOTA_MS } from "@/lib/sdk/access";
import { SettingsCard, SettingsSection } from "../settings-section";

async function save(project: Project, form: FormData): Promise<void> {
  const scriptQuotaMs = Math.round(Number(form.get("quota")) * 1000);
  const retentionDays = Number(form.get("retention"));
  const question = {
    title: `Keep runs for only ${plural(retentionDays, "day")}?`,
    description: "Older runs are deleted within the hour, and cannot be brought back.",
  };
  if (retentionDays < project.retentionDays && !(await confirm({ ...question, action: "Save", danger: true }))) return;
  // What is left alone goes on following the server's default.
  await api.projects.change(project.id, {
    name: String(form.get("name")),
    ...(scriptQuotaMs !== project.scriptQuotaMs && { scriptQuotaMs }),
    ...(retentionDays !== project.retentionDays && { retentionDays }),
  });
  await checkSession();
  toast.success("The project's settings are saved");
}

function ProjectForm({ project }: { project: Project }) {
  const { mutate, error, isPending } = useMutation({ mutationFn: (form: FormData) => save(project, form) });
  const isOwner = project.role === "owner";
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        mutate(new FormData(event.currentTarget));
      }}
    >
      <fieldset disabled={!isOwner} className="flex flex-col gap-5 p-5">
        <Field label="Name">
          <Input required name="name" maxLength={100} defaultValue={project.name} className="max-w-80" />
        </Field>
        <Field
          label="Script quota, in seconds"
          help="The longest that a step or a saved script in the Script style may run. A step gets more than 5 s only if its timeout asks for it. Other styles have limits of their own."
        >
          <Input
            required
            name="quota"
            type="number"
            step="any"
            min={SCRIPT_QUOTA_MS.min / 1000}
            max={SCRIPT_QUOTA_MS.max / 1000}
            defaultValue={project.scriptQuotaMs / 1000}
            className="w-28"
          />
        </Field>
        <Field label="Retention, in days" help="Older runs are deleted, with their inputs, outputs and logs.">
          <Input
            required
            name="retention"
            type="number"
            {...RETENTION_DAYS}
            defaultValue={project.retentionDays}
            className="w-28"
          />
        </Field>
        {error && <Notice tone="danger">{error.message}</Notice>}
      </fieldset>
      <div className="flex min-h-12 items-center border-t bg-sunken px-5 text-xs text-muted">
        {isOwner ? (
          <Button type="submit" variant="primary" loading={isPending}>
            Save
          </Button>
        ) : (
          "Only an owner can change these."
        )}
      </div>
    </form>
  );
}

async function deleteProject({ id, name }: Project): Promise<void> {
  const description = "Its secrets, collections, scripts, tools and tokens go with it. This cannot be undone.";
  if (await confirm({ title: `Delete ${name}?`, description, action: "Delete", danger: true }))
    await api.projects.delete(id).then(checkSession, (error) => toastError(`Could not delete ${name}`, error));
}

export function ProjectPage() {
  const project = useSignedIn((state) => state.project);
  if (!project) return <LoadingState />;
  return (
    <>
      <SettingsSection title="Project" description="These apply to every flow in this project, and to no other.">
        <SettingsCard>
          <ProjectForm project={project} />
        </SettingsCard>
      </SettingsSection>
      {project.role === "owner" && project.id !== DEFAULT_PROJECT_ID && (
        <SettingsSection title="Delete this project" description="A project can be deleted once it has no flows.">
          <Button className="self-start text-danger" onClick={() => deleteProject(project)}>
            Delete project
          </Button>
        </SettingsSection>
      )}
    </>
  );
}
