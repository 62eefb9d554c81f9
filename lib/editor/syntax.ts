import type { StoreApi } from "zustand/vanilla";
import { enabledSteps } from "@/lib/engine/validate";
import { SYNTAX_ERROR } from "@/lib/engine/validate-syntax";
import { bodyOf, withBody } from "@/lib/flow/graph";
import { FORMAT_VERSION, type Step } from "@/lib/flow/schema";
import type { Client } from "@/lib/sdk";
import { codeStampOf, findProblems, type CheckedCode } from "./problems";
import type { EditorState } from "./state";

const PAUSE_MS = 600;

/** All of a step that bears on its code. */
function bare(step: Step): Step {
  const { key, kind, config, onError } = bodyOf(step) ? withBody(step, { steps: [], edges: [] }) : step;
  return { key, kind, config, onError };
}

/**
 * Has the server parse the code of every step, and then of each whose code changes, until the returned function is called.
 * That is the check that Publish makes, and the page need not load Python for a step that nobody opens.
 */
export function watchSyntax(store: StoreApi<EditorState>, client: Client): () => void {
  const stopped = new AbortController();
  const asked = new Map<string, string>();
  let timer: ReturnType<typeof setTimeout> | undefined;

  async function check() {
    const steps = enabledSteps(store.getState().flow).flatMap(({ step }) =>
      codeStampOf(step) === (asked.get(step.key) ?? "") ? [] : step,
    );
    if (steps.length === 0) return;
    for (const step of steps) asked.set(step.key, codeStampOf(step));
    try {
      const flow = { runnel: FORMAT_VERSION, steps: steps.map(bare) };
      const { errors } = await client.flows.validate(flow, { signal: stopped.signal });
      const answers = steps
        .filter((step) => asked.get(step.key) === codeStampOf(step))
        .map((step): [string, CheckedCode] => {
          const problems = errors.filter((error) => error.step === step.key && error.code === SYNTAX_ERROR);
          return [step.key, { stamp: codeStampOf(step), problems }];
        });
      store.setState((state) => {
        const checkedCode = new Map([...state.checkedCode, ...answers]);
        return { checkedCode, ...findProblems(state.flow, { ...state, checkedCode }) };
      });
    } catch {
      // The server is away. The next edit asks again, and Publish asks in any case.
      for (const { key } of steps) asked.delete(key);
    }
  }

  void check();
  const unsubscribe = store.subscribe(({ flow }, before) => {
    if (flow === before.flow) return;
    clearTimeout(timer);
    timer = setTimeout(check, PAUSE_MS);
  });
  return () => {
    unsubscribe();
    clearTimeout(timer);
    stopped.abort();
  };
}
