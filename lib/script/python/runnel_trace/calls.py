"""The hooks that count moments. They are closures, as those are the quickest to call."""

from sys import _getframe

from runnel_script.errors import SCRIPT_FILE


class Call:
    """`moment` is its latest, which may be that of a comprehension's element. `number` is 0 until it is in the trace."""

    __slots__ = ("number", "caller", "moment")

    def __init__(self, caller):
        self.number = 0
        self.caller = self.moment = caller


class Calls:
    """
    `reach(call, frame, site, moment)` is called for the first moment, and then for each from the one that it last gave
    to `skip_to`. What it gives is handed to the hook that sees the moment's value. Without `follows`, there are no calls.
    """

    def __init__(self, reach, follows):
        count = due = 0
        # By the id of a frame, since holding one would keep its variables alive. An id's next owner overwrites it.
        calls = {}

        def call_around(frame):
            while frame and (frame.f_code.co_filename != SCRIPT_FILE or frame.f_code.co_name == "<genexpr>"):
                frame = frame.f_back
            return calls.get(id(frame))

        def begin(frame):
            caller = call_around(frame.f_back)
            call = calls[id(frame)] = Call(caller.moment if caller else -1)
            return call

        def enter():
            begin(_getframe(1))

        def at(site):
            nonlocal count
            frame = _getframe(1)
            call = calls[id(frame)]
            call.moment = moment = count
            count += 1
            return moment >= due and reach(call, frame, site, moment)

        def enter_at(site):
            nonlocal count
            frame = _getframe(1)
            call = begin(frame)
            call.moment = moment = count
            count += 1
            return moment >= due and reach(call, frame, site, moment)

        def element(site):
            nonlocal count
            frame = _getframe(1)
            outer = call_around(frame) or Call(-1)
            call = Call(outer.moment)
            outer.moment = moment = count
            count += 1
            return outer, call.caller, moment >= due and reach(call, frame, site, moment)

        def end_element(token):
            outer, outer.moment, wanted = token
            return wanted

        def count_only(site):
            nonlocal count
            count += 1
            return count > due and reach(None, _getframe(1), site, count - 1)

        def skip_to(moment):
            nonlocal due
            due = moment

        def aside(work, *arguments):
            """Runs the script's code on the debugger's behalf. It has no moments."""
            nonlocal count, due
            before, due = (count, due), float("inf")
            try:
                return work(*arguments)
            finally:
                count, due = before

        self.call_around, self.skip_to, self.aside = call_around, skip_to, aside
        self.end_element = end_element if follows else None
        if follows:
            self.hooks = {"enter": enter, "at": at, "enter_at": enter_at, "element": element}
        else:
            self.hooks = {"enter": tuple, "at": count_only, "enter_at": count_only, "element": count_only}
