"use client";

import type { ReactNode } from "react";
import { create } from "zustand";
import { Button } from "./button";
import { Dialog } from "./dialog";

interface Question {
  title: string;
  description: ReactNode;
  /** The verb on the button that says yes. */
  action: string;
  danger?: boolean;
}

const usePending = create<{ question?: Question; resolve?(answer: boolean): void }>(() => ({}));

function answer(yes: boolean) {
  usePending.getState().resolve?.(yes);
  usePending.setState({}, true);
}

/** Asks in a dialog, and resolves to whether the person agreed. */
export function confirm(question: Question): Promise<boolean> {
  answer(false);
  return new Promise((resolve) => usePending.setState({ question, resolve }));
}

export function ConfirmHost() {
  const question = usePending((pending) => pending.question);
  if (!question) return null;
  return (
    <Dialog
      open
      role="alertdialog"
      size="sm"
      onOpenChange={() => answer(false)}
      title={question.title}
      description={question.description}
      footer={
        <>
          <Button onClick={() => answer(false)}>Cancel</Button>
          <Button variant={question.danger ? "danger" : "primary"} onClick={() => answer(true)}>
            {question.action}
          </Button>
        </>
      }
    />
  );
}
