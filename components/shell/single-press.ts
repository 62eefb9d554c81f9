// A button's `loading` comes a render too late to stop a second press, and a near server answers between the two.
// So presses are watched here, for every form and button that starts a mutation.
import type { Mutation, MutationCache } from "@tanstack/react-query";

/** The longest pause within a double click, on most systems. */
const DOUBLE_PRESS_MS = 500;
const CONTROLS = "button, a, [role^=menuitem]";

interface Press {
  event: Event;
  control: Element;
  /** The dialog or menu that it was in. */
  layer: Element | null;
}

function pressOf(event: Event): Press {
  const target = event.target as Element;
  const pressed = target.closest(CONTROLS) ?? target;
  // A form is one control, whether its button or Enter sends it.
  const form = pressed instanceof HTMLButtonElement && pressed.type === "submit" ? pressed.form : null;
  return { event, control: form ?? pressed, layer: target.closest("[role$=dialog], [role=menu]") };
}

/** Makes a double press count once, until the returned function is called. */
export function ignoreSecondPresses(mutations: MutationCache): () => void {
  const started = new WeakMap<Element, Pick<Mutation, "state">>();
  let latest: Press | undefined;
  /** The press that started a mutation, until anything else is pressed or typed. */
  let starter: Press | undefined;

  function isSecond({ event, control, layer }: Press): boolean {
    const status = started.get(control)?.state.status;
    if (status === "idle" || status === "pending") return true;
    if (starter?.control === control)
      return status === "success" && event.timeStamp - starter.event.timeStamp < DOUBLE_PRESS_MS;
    // The first click has changed what is under the pointer, and the second would land on what nobody aimed at.
    const isRepeat = event instanceof MouseEvent && event.detail > 1 && control.matches(`${CONTROLS}, form`);
    return isRepeat && latest !== undefined && (starter !== undefined || latest.layer !== layer);
  }

  function onPress(event: Event) {
    const press = pressOf(event);
    if (isSecond(press)) {
      event.preventDefault();
      event.stopPropagation();
    } else [latest, starter] = [press, undefined];
  }

  const stopWatching = mutations.subscribe((news) => {
    // An event has a phase only while it is being handled.
    if (news.type !== "added" || !latest?.event.eventPhase) return;
    starter = latest;
    started.set(latest.control, news.mutation);
  });
  const leaving = new AbortController();
  const options = { capture: true, signal: leaving.signal };
  addEventListener("click", onPress, options);
  addEventListener("submit", onPress, options);
  addEventListener("input", () => (starter = undefined), options);
  return () => {
    stopWatching();
    leaving.abort();
  };
}
