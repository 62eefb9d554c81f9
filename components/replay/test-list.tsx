import { useQuery } from "@tanstack/react-query";
import { FlaskConical, Trash2 } from "lucide-react";
import { useState } from "react";
import { useEditor, useEditorState } from "@/components/editor/editor-context";
import { apartFrom } from "./left-out";
import { api } from "@/components/account/api";
import { Button, EmptyState, IconButton, Notice, plural, Spinner } from "@/components/ui";
import { updateFlow } from "@/lib/editor";
import { formatPath } from "@/lib/flow/json";
import type { FlowTest } from "@/lib/flow/schema";
import type { TestResult } from "@/lib/sdk";
import { draftToSend } from "./drafts";
import { Findings, Verdict } from "./findings";

export function testSummary(results: TestResult[]): string {
  const failed = results.filter(({ verdict }) => verdict !== "same").length;
  const tests = plural(results.length, "test");
  return failed > 0
    ? `${failed} of ${tests} failed`
    : `${tests} passed${apartFrom(results.flatMap(({ ignored }) => ignored))}`;
}

interface TestRowProps {
  test: FlowTest;
  result?: TestResult;
  onRename(name: string): void;
  /** With `undefined`, deletes it. */
  onReplace(test: FlowTest | undefined): void;
}

function TestRow({ test, result, onRename, onReplace }: TestRowProps) {
  const accepted = result?.accepted;
  return (
    <li className="px-2 py-1.5">
      <div className="flex items-center gap-2">
        <input
          aria-label="Test name"
          value={test.name}
          placeholder="Name this test"
          onChange={({ target }) => onRename(target.value)}
          className="h-7 min-w-0 flex-1 truncate rounded-md px-1.5 font-medium focus-inset hover:bg-hover"
        />
        {accepted && (
          <Button size="sm" onClick={() => onReplace({ ...accepted, name: test.name })}>
            Accept
          </Button>
        )}
        {result && <Verdict isTest verdict={result.verdict} />}
        <IconButton size="sm" label="Delete the test" icon={<Trash2 />} onClick={() => onReplace(undefined)} />
      </div>
      {result && result.verdict !== "same" && (
        <div className="px-1.5 py-2">
          <Findings
            comparison={result}
            onIgnore={(path) => onReplace({ ...test, ignore: [...(test.ignore ?? []), formatPath(path)] })}
          />
        </div>
      )}
    </li>
  );
}

/** The flow's tests. They run when it is shown, and again after each change to one. */
export function TestList() {
  const editor = useEditor();
  const flowId = useEditorState((state) => state.flowId);
  const tests = useEditorState((state) => state.flow.tests) ?? [];
  const [round, setRound] = useState(0);
  const { data: results, error } = useQuery({
    queryKey: ["flow-tests", flowId, round],
    queryFn: ({ signal }) => api.replay.tests(flowId, { flow: draftToSend(editor) }, { signal }),
    enabled: tests.length > 0,
    staleTime: Infinity,
    gcTime: 0,
    retry: false,
  });
  if (tests.length === 0)
    return (
      <EmptyState
        icon={<FlaskConical />}
        title="No tests yet"
        description="Open a run that went as it should, and choose Save as test. Publish then checks that it still does."
      />
    );

  function put(at: number, test: FlowTest | undefined, coalesce?: string) {
    const next = tests.toSpliced(at, 1, ...(test ? [test] : []));
    editor.edit((flow) => updateFlow(flow, { tests: next.length > 0 ? next : undefined }), { coalesce });
  }

  return (
    <div className="flex flex-col gap-3">
      {error ? (
        <Notice tone="danger">The tests could not be run. {error.message}</Notice>
      ) : (
        <p role="status" className="flex items-center gap-2 font-medium">
          {!results && <Spinner />}
          {results ? `${testSummary(results)}.` : "Running the tests…"}
        </p>
      )}
      <ul aria-label="Tests" className="divide-y rounded-lg border">
        {tests.map((test, at) => (
          <TestRow
            key={at}
            test={test}
            result={results?.[at]}
            onRename={(name) => put(at, { ...test, name }, `test-name:${at}`)}
            onReplace={(next) => {
              put(at, next);
              setRound(round + 1);
            }}
          />
        ))}
      </ul>
    </div>
  );
}
