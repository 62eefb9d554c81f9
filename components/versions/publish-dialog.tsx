import { CircleCheck } from "lucide-react";
import { useState } from "react";
import { useEditorState } from "@/components/editor/editor-context";
import { Findings } from "@/components/replay/findings";
import { testSummary } from "@/components/replay/test-list";
import { Button, Dialog, Input, Notice, plural } from "@/components/ui";
import type { Problem } from "@/lib/sdk";
import { CarryOnNotice, useCarryOn } from "./carry-on";
import { FlowReview, Section } from "./flow-review";
import { HowItStarts } from "./how-it-starts";
import { usePublish, type Review } from "./use-publish";
import { RunsAsNotice } from "./runs-as";

interface PublishDialogProps {
  review: Review;
  /** Failed runs to retry once the draft is live. */
  carryOn: readonly string[];
  onClose(): void;
  onSelectStep?(key: string): void;
}

export function PublishDialog({
  review: { draft, live, next, errors, warnings: validated, tests },
  carryOn,
  onClose,
  onSelectStep,
}: PublishDialogProps) {
  const publish = usePublish(draft);
  const carrying = useCarryOn(carryOn);
  const thenCarryOn = { onSuccess: () => carryOn.length > 0 && carrying.mutate() };
  const [note, setNote] = useState("");
  const breakages = useEditorState((state) => state.breakages);
  const warnings = [...breakages, ...validated];
  const failed = tests.filter(({ verdict }) => verdict !== "same");
  const shell = { open: true, onOpenChange: onClose, className: "flex flex-col gap-5" };

  const problemList = (problems: Problem[], tone: "danger" | "warning") =>
    problems.map(({ step, message }, at) => (
      <Notice
        key={at}
        tone={tone}
        action={
          step &&
          onSelectStep && (
            <Button
              size="sm"
              onClick={() => {
                onClose();
                onSelectStep(step);
              }}
            >
              Open {step}
            </Button>
          )
        }
      >
        {message}
      </Notice>
    ));

  if (errors.length > 0)
    return (
      <Dialog
        {...shell}
        title={`Fix ${plural(errors.length, "error")} to publish`}
        description="The draft is saved. What is published has not changed."
      >
        <div className="flex flex-col gap-2">{problemList(errors, "danger")}</div>
      </Dialog>
    );

  const publication = publish.data ?? (draft.hasUnpublishedChanges ? null : draft.published);
  if (publication)
    return (
      <Dialog
        {...shell}
        title={
          <span className="flex items-center gap-2">
            <CircleCheck className="size-4 text-success" />
            Version {publication.version} is live
          </span>
        }
        description={
          publish.data
            ? "Further edits stay in the draft until you publish again."
            : "The draft has no changes to publish."
        }
        footer={
          <Button autoFocus variant="primary" onClick={onClose}>
            Done
          </Button>
        }
      >
        {carryOn.length > 0 && <CarryOnNotice count={carryOn.length} carrying={carrying} />}
        {!publish.data && <RunsAsNotice flowId={draft.id} />}
        <HowItStarts flow={draft.flow} publication={publication} />
      </Dialog>
    );

  return (
    <Dialog
      {...shell}
      size="lg"
      title={`Publish ${draft.name}`}
      description={
        draft.published
          ? `What changes from version ${draft.published.version}, which is live now.`
          : "Its trigger starts to work as soon as you publish."
      }
      footer={
        <form
          className="flex w-full flex-wrap gap-2"
          onSubmit={(event) => {
            event.preventDefault();
            publish.mutate({ note: note.trim() }, thenCarryOn);
          }}
        >
          {publish.error && (
            <Notice tone="danger" className="w-full">
              {publish.error.message}
            </Notice>
          )}
          <Input
            autoFocus
            aria-label="Note"
            placeholder="A note for this version (optional)"
            maxLength={2000}
            value={note}
            onChange={(event) => setNote(event.target.value)}
            className="w-auto flex-1"
          />
          <Button onClick={onClose}>Cancel</Button>
          {failed.length === 0 ? (
            <Button type="submit" variant="primary" loading={publish.isPending}>
              Publish
            </Button>
          ) : (
            // Not the form's own button, so that Enter in the note cannot pass over a failing test.
            <Button
              variant="danger"
              loading={publish.isPending}
              onClick={() => publish.mutate({ note: note.trim(), skipTests: true }, thenCarryOn)}
            >
              Publish anyway
            </Button>
          )}
        </form>
      }
    >
      {carryOn.length > 0 && (
        <Notice tone="info">
          Publishing also carries on {plural(carryOn.length, "failed run")}. The steps that they had not finished then
          really run.
        </Notice>
      )}
      {tests.length > 0 && (
        <Section title="Tests">
          <Notice tone={failed.length > 0 ? "danger" : "success"}>
            {testSummary(tests)}.{failed.length > 0 && " If the change is meant, accept it under Replay, Tests."}
          </Notice>
          {failed.map((result, at) => (
            <div key={at} className="flex flex-col gap-2 rounded-lg border p-3">
              <h4 className="font-medium">{result.name}</h4>
              <Findings comparison={result} />
            </div>
          ))}
        </Section>
      )}
      {warnings.length > 0 && (
        <Section title={plural(warnings.length, "warning")}>{problemList(warnings, "warning")}</Section>
      )}
      <FlowReview before={live} after={next} />
    </Dialog>
  );
}
