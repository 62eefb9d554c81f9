"""
What each kind of probe does as the script's moments go by. `reach` gives a moment's number plus one when its value is
wanted, and `take` gives what has gathered since it was last called.
"""

from .inspector import describe, run
from .limits import MAX_HITS, next_report_at


def trace(probe, tracer):
    has_run, events, limit = set(), [], probe["maxMoments"]
    frames = number = report_at = 0

    def reach(call, _frame, site, moment):
        nonlocal frames, number, report_at
        if moment == limit:
            tracer.stop(isCut=True)
        if not call.number:
            call.number = number = frames = frames + 1
            events.extend((-number, call.caller, site))
        elif call.number != number:
            number = call.number
            events.extend((-number, site))
        else:
            events.append(site)
        if moment >= report_at:
            report_at = next_report_at(moment)
            tracer.flush()
        if site in has_run:
            return False
        has_run.add(site)
        return moment + 1

    def take():
        taken = events.copy()
        events.clear()
        return {"events": taken}

    return reach, take


def state(probe, tracer):
    framed, valued = set(probe["stack"]), set(probe["values"])
    due = sorted({*framed, *valued, probe["until"]}, reverse=True)
    frames = []

    def reach(_call, frame, site, moment):
        if moment == probe["until"]:
            tracer.stop()
        if moment == due[-1]:
            due.pop()
        tracer.calls.skip_to(due[-1])
        if moment in framed:
            frames.insert(0, frame)
            if len(frames) == len(framed):
                tracer.flush(site=site, variables=[tracer.inspector.variables(one) for one in frames])
                frames.clear()
        return moment in valued and moment + 1

    return reach, dict


def question(probe, tracer):
    asked = []

    def answer(call, frame):
        if probe["kind"] == "origin":
            origin = tracer.origins.find(frame, call)
            return {"origin": origin} if origin >= 0 else {}
        if probe["kind"] == "look":
            return {"evaluation": tracer.inspector.look(frame, probe["path"])}
        return {"evaluation": tracer.inspector.evaluate(frame, probe["expression"])}

    def reach(call, frame, site, moment):
        if moment == probe["frame"]:
            asked.extend((call, frame))
        if moment == probe["at"]:
            tracer.stop(site=site, **tracer.calls.aside(answer, *asked))
        tracer.calls.skip_to(probe["at" if asked else "frame"])

    return reach, dict


def conditions(probe, tracer):
    texts = {int(site): text for site, text in probe["conditions"].items()}
    hits, errors = [], {}

    def holds(frame, site):
        try:
            return bool(run(frame, texts[site]))
        except Exception as error:
            errors.setdefault(site, describe(error))
            return True

    def reach(_call, frame, site, moment):
        if moment == probe["until"] or len(hits) == MAX_HITS:
            tracer.stop()
        if site in texts and tracer.calls.aside(holds, frame, site):
            hits.append(moment)

    def take():
        taken = hits.copy()
        hits.clear()
        return {"hits": taken, "conditionErrors": list(errors.items())}

    return reach, take


WATCHERS = {"trace": trace, "state": state, "conditions": conditions}


def create_watcher(probe, tracer):
    return WATCHERS.get(probe["kind"], question)(probe, tracer)
