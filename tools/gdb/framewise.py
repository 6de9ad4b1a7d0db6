"""Framewise for gdb: `source` this file, then see `help fw`.

It only reads memory and never calls into the program, so it works on a core file too. The words of
each wait and of the dump are read from the program as well, and tests/gdb compares the list with the
dump. It is one file so that it can be copied anywhere, and it has four parts: reading the runner,
the list, the stacks, and the commands.
"""
from __future__ import annotations

import math
import os
import re
import struct
from bisect import bisect
from contextlib import contextmanager
from typing import BinaryIO, Callable, Iterator, Optional

import gdb
import gdb.unwinder

Value = gdb.Value
Constants = Callable[[str], Value]

# Reading the runner


def struct_type(name: str, block: Optional[gdb.Block] = None) -> gdb.Type:
    """`block` tells the library's private struct from one of the program's with the same name.
    `gdb.lookup_type` would ignore it."""
    block = block or library().symtab.static_block()
    symbol = gdb.lookup_symbol(name, block, gdb.SYMBOL_STRUCT_DOMAIN)[0]
    if symbol is None:
        raise gdb.error(f"There is no struct {name}.")
    return symbol.type


def cast(address: Value | int, name: str, block: Optional[gdb.Block] = None) -> Value:
    return Value(int(address)).cast(struct_type(name, block).pointer())


def block_of(function: str) -> gdb.Block:
    """The file that defines a function of the library's, for the structs that only it knows."""
    return gdb.lookup_global_symbol(function).symtab.static_block()


def library() -> gdb.Symbol:
    symbol = gdb.lookup_global_symbol("fw__run_due")
    if symbol is None:
        raise gdb.GdbError(
            "There is no debugging information for Framewise. Build the library with -g, and "
            "if it is a shared one, run the program first."
        )
    return symbol


def constant(name: str) -> int:
    return int(gdb.lookup_symbol(name, library().symtab.static_block())[0].value())


def container(member: Value, name: str, field: str) -> Value:
    offset = struct_type(name)[field].bitpos // 8
    return cast(int(member) - offset, name)


def function_at(pointer: Value) -> Optional[gdb.Block]:
    block = gdb.block_for_pc(int(pointer)) if pointer else None
    while block and block.superblock and not block.superblock.is_static:
        block = block.superblock
    return block if block and block.function else None


def constants(function: gdb.Block) -> Constants:
    """Reads the function's static variables, by name."""

    def read(name: str) -> Value:
        symbol = gdb.lookup_symbol(name, function)[0]
        if symbol is None:
            raise gdb.error(f"There is no constant {name}.")
        return symbol.value()

    return read


def text_of(text: Value) -> str:
    """A program's text, in which nothing can break the line or command a terminal."""
    decoded = text.string("utf-8", "replace")
    return re.sub("[\0-\x1f\x7f-\x9f]", lambda found: f"\\x{ord(found[0]):02x}", decoded)


def sites() -> Iterator[Value]:
    """Whose code the selected thread is running, innermost first."""
    library()
    site = gdb.lookup_global_symbol("fw__here").value().address
    while site:
        yield site
        site = site["outer"]


def find_runner() -> Value:
    library()
    if not gdb.selected_thread():
        raise gdb.GdbError("There is no process and no core file.")
    chosen = gdb.convenience_variable("fw_runner")
    if chosen is not None:
        return cast(chosen, "fw_runner")
    advice = "Select its thread, or `set $fw_runner = ` a pointer to it."
    try:
        site = next(sites())
        runner = site["runner"] or site["active"]
    except gdb.error as error:
        raise gdb.GdbError(f"The active runner cannot be found: {error}\n{advice}") from None
    if not runner:
        raise gdb.GdbError(f"This thread has no active runner. {advice}")
    return runner


def frame_in_slot(runner: Value, index: int) -> Optional[Value]:
    slots = runner["slots"]
    if index >= slots["count"]:
        return None
    page, place = divmod(index, 256)
    pages = slots["pages"]["items"].cast(struct_type("slot").pointer().pointer())
    return pages[page][place]["coro"] or None


def all_frames(runner: Value) -> Iterator[Value]:
    found = (frame_in_slot(runner, index) for index in range(int(runner["slots"]["count"])))
    return (frame for frame in found if frame)


def is_alive(frame: Value) -> bool:
    return frame["phase"] == constant("PHASE_ALIVE")


def printf(text: Value, *values: object) -> str:
    """Fills in a format of the program's. Python has no use for the size of an integer."""
    return re.sub(r"%[lz]+", "%", text.string()) % values


def say(runner: Value, phrase: str, *values: object) -> str:
    """A phrase of lib/base/dump_words.h."""
    return printf(runner["words"][phrase], *values)


def runner_of(frame: Value) -> Value:
    return frame["group"]["runner"]


def slot_of(handle: Value) -> tuple[int, int]:
    generation, index = divmod(int(handle["id"]), 1 << 32)
    return index, generation


def name_of(frame: Value) -> str:
    return text_of(frame["name"]) + say(runner_of(frame), "id", *slot_of(frame["handle"]))


def frame_of(runner: Value, handle: Value) -> Optional[Value]:
    frame = frame_in_slot(runner, slot_of(handle)[0])
    return frame if frame and frame["handle"]["id"] == handle["id"] else None


def wait_kind(frame: Value) -> tuple[str, Optional[gdb.Block]]:
    """A wait is known by the name of the function that describes it."""
    block = function_at(frame["wait"]["type"]["describe"]) if frame["wait"] else None
    return (block.function.name if block else ""), block


def wait_state(frame: Value, describer: str, name: str) -> Optional[Value]:
    kind, block = wait_kind(frame)
    return cast(frame["wait"]["state"].address, name, block) if kind == describer else None


def place_text(runner: Value, place: Value) -> str:
    return f"{say(runner, 'place')}{text_of(place['file'])}:{int(place['line'])}"


def place_of(frame: Value) -> tuple[str, Optional[Value]]:
    """Where the coroutine waits and when it began to, as lib/core/notes.c has them."""
    runner, index = runner_of(frame), slot_of(frame["handle"])[0]
    place, began = "", frame["wait"]["began"] if frame["wait"] else None
    if index < runner["notes"]["count"]:
        note = cast(runner["notes"]["items"], "wait_note", block_of("fw_note_wait"))[index]
        is_fresh = note["turn"] == frame["resumes"]
        is_own = note["handle"]["id"] == frame["handle"]["id"]
        if is_own and not note["withdrawn"] and (is_fresh or note["open"]):
            return place_text(runner, note), note["began"] if is_fresh else began
    if frame["is_form"]:
        block = gdb.lookup_global_symbol("fw__note_item").symtab.static_block()
        ledger = cast(int(frame) + int(frame["size"]), "ledger", block) - 1
        place = place_text(runner, ledger) if ledger["file"] else ""
    return place, began


def sum_of(value: Value) -> float:
    return float(value["whole"]) + float(value["fraction"])


# The list


class Words:
    """Fills in the words of the library's waits. Each method is named for a C function, and is given
    that function's state and a way to read its named constants."""

    STATES = {
        "describe_budget": "budget_wait",
        "describe_contest": "contest",
        "describe_outcome_wait": "outcome_wait",
        "describe_park": "park_wait",
        "describe_phase": "phase_wait",
        "describe_sampling": "sampling",
        "describe_sleep": "sleep_wait",
        "describe_tick": "tick_wait",
        "describe_tween": "motion",
        "describe_waiter": "waiter",
    }

    def __init__(self) -> None:
        self.readings: dict[int, float] = {}

    def of(self, frame: Value) -> str:
        if not frame["wait"]:
            return say(runner_of(frame), "next_frame" if frame["resumes"] else "first_turn")
        if not frame["wait"]["type"]["describe"]:
            return text_of(frame["wait"]["type"]["words"])
        kind, block = wait_kind(frame)
        try:
            words = getattr(self, kind)(wait_state(frame, kind, self.STATES[kind]), constants(block))
        except (AttributeError, KeyError, gdb.error):
            return f"a wait that {kind or 'the program'} describes"
        return words or say(runner_of(frame), "running")

    def read(self, clock: Value) -> float:
        unread = []
        while int(clock) not in self.readings:
            if clock["parent"] and clock["epoch"] != clock["tree"]["epoch"]:
                unread.append(clock)
                clock = clock["parent"]
            else:
                self.readings[int(clock)] = sum_of(clock["now"])
        now = self.readings[int(clock)]
        for clock in reversed(unread):
            gearing = clock["to_parent"]
            moved = (now - sum_of(gearing["other_origin"])) * float(gearing["rate"])
            now = self.readings[int(clock)] = sum_of(gearing["origin"]) + moved
        return now

    @staticmethod
    def seconds(prefix: str, passed: float, span: Value) -> str:
        describer = gdb.lookup_global_symbol("fw__describe_seconds").value().address
        text = constants(function_at(describer))
        total, passed = max(float(span), 0), round(max(passed, 0) * 1000) / 1000
        if math.isinf(total):
            return printf(text("endless"), prefix, passed)
        return printf(text("words"), prefix, min(passed, total), total)

    def past(self, timer: Value, moment: str = "began") -> float:
        frozen_at = sum_of(timer["queued"]["entry"]["key"])
        now = frozen_at if timer["is_frozen"] else self.read(timer["clock"])
        return now - sum_of(timer[moment])

    def describe_budget(self, wait: Value, text: Constants) -> str:
        return printf(text("words"), float(wait["budget"]["seconds_"]) * 1000)

    def describe_contest(self, wait: Value, text: Constants) -> str:
        kind, count = str(wait["kind"]), int(wait["count"])
        if kind == "FW_CONTEST_TIMEOUT":
            return self.seconds(text("timeout").string(), self.past(wait["timer"]), wait["seconds"])
        if wait["own_delay"] and not wait["over"]:
            passed = self.past(wait["timer"]) if wait["delay_has_begun"] else 0
            return self.seconds(printf(text("race_with_delay"), count), passed, wait["seconds"])
        if kind == "FW_CONTEST_ALL":
            return printf(text("all"), int(wait["succeeded"]), count)
        return printf(text("race" if kind == "FW_CONTEST_RACE" else "any"), count)

    def describe_outcome_wait(self, wait: Value, text: Constants) -> str:
        other = wait["watch"]["coro"]
        if not other:
            return ""
        verb = text("verbs")[int(wait["watch"]["role"])].string()
        note = text("not_released").string() if other["withholding"] else ""
        return printf(text("words"), verb, text_of(other["name"]), note)

    def describe_park(self, wait: Value, text: Constants) -> str:
        return text_of(wait["label"] or text("no_label"))

    def describe_phase(self, wait: Value, text: Constants) -> str:
        phase = int(wait["phase"])
        note = "" if wait["queue"]["has_run"] else text("never_run").string()
        if phase < 2:
            return printf(text("late" if phase else "fixed"), note)
        return printf(text("other"), phase, note)

    def describe_sampling(self, wait: Value, text: Constants) -> str:
        return self.seconds(text("prefix").string(), self.past(wait["end"]), wait["seconds"])

    def describe_sleep(self, wait: Value, text: Constants) -> str:
        kind, passed, span = str(wait["kind"]), self.past(wait["timer"]), wait["span"]
        if kind == "FW_CLOCK_FRAMES":
            return printf(text("frames"), min(passed, float(span)), float(span))
        prefix = text("unscaled").string() if kind == "FW_CLOCK_UNSCALED" else ""
        return self.seconds(prefix, passed, span)

    def describe_tick(self, wait: Value, text: Constants) -> str:
        period = wait["ticker"]["period_"]
        passed = float(period) + self.past(wait["timer"], "deadline")
        return self.seconds(text("prefix").string(), passed, period)

    def describe_tween(self, wait: Value, text: Constants) -> str:
        timer, seconds = wait["timer"], wait["tween"]["seconds_"]
        passed = self.past(timer) if timer["clock"] else float(seconds)
        return self.seconds(text("prefix").string(), passed, seconds)

    def describe_waiter(self, wait: Value, text: Constants) -> str:
        signal, verb = wait["list"]["signal"], wait["list"]["type"]["verb"].string()
        name = text_of(signal["name"]["text"])
        note = ""
        if wait["list"]["can_fill"] and not signal["closed"]:
            channel = cast(signal, "fw_channel", block_of("fw_channel_create"))
            note = text("full").string() if channel["count"] >= channel["capacity"] else ""
        words = text("named" if name else "nameless")
        return printf(words, signal["kind"].string(), name, verb, note)


def is_woken(frame: Value) -> bool:
    """Whether it has run before, and its slot's state is "ready"."""
    if int(frame["place"]) not in (constant("PLACE_WOKEN"), constant("PLACE_LAST")):
        return False
    group = frame["group"]
    is_staged = slot_of(frame["handle"])[0] >= group["runner"]["slots"]["inserted"]
    while group and not group["paused"]:
        group = group["parent"]
    return bool(frame["resumes"]) and not (group or frame["under_pause"] or is_staged)


def state_text(frame: Value, words: Words) -> str:
    runner = runner_of(frame)
    place, began = ("", None) if frame["executing"] else place_of(frame)
    if not is_alive(frame):
        outcomes = {constant("FW_OK"): "returned", constant("FW_FAILED"): "failed"}
        stage = "not_joined" if frame["phase"] >= constant("PHASE_ENDED") else "cleaning_up"
        outcome = outcomes.get(int(frame["status"]), "stopped")
        return say(runner, outcome) + say(runner, stage) + place
    if frame["executing"]:
        return say(runner, "running")
    text = words.of(frame) + (say(runner, "woken") if is_woken(frame) else "")
    updates = 0 if began is None else int(runner["now"]["update"] - began["update"])
    if updates:
        seconds = float(runner["now"]["seconds"] - began["seconds"])
        text += say(runner, "age", seconds, updates, "" if updates == 1 else "s")
    return text + place


def scope_record(group: Value) -> Optional[Value]:
    if group["parent"]:
        return cast(group["scope"], "fw_scope_record", function_at(group["on_destroyed"]))
    if not group["scope"]:
        return None
    table_type = gdb.lookup_static_symbol("scope_table_type")
    return cast(group["scope"], "fw_scope_record", table_type.symtab.static_block())


def group_name(group: Value, record: Optional[Value]) -> str:
    name = f" {text_of(record['name']['text'])}".rstrip() if record else ""
    runner = group["runner"]
    if not group["parent"]:
        return say(runner, "root") + name
    number = say(runner, "id", int(record["index"]), int(record["generation"]))
    return say(runner, "scope") + name + number


def newest_first(frame: Value) -> Iterator[Value]:
    while frame:
        yield frame
        frame = frame["older_sibling"]


def inner_groups(group: Value) -> Iterator[Value]:
    """Newest first."""
    head = group["children"].address
    node = head["previous"]
    while node != head:
        yield container(node, "fw_group", "node")
        node = node["previous"]


def indent(runner: Value, depth: int) -> str:
    return "  " * min(depth, 20) + (say(runner, "depth", depth) if depth > 20 else "")


def member_lines(group: Value, depth: int, held: str, words: Words) -> Iterator[str]:
    """`held` names the paused scope that holds them, if one does."""
    runner = group["runner"]
    pending = [(frame, depth, "") for frame in newest_first(group["newest_member"])]
    while pending:
        frame, depth, pause = pending.pop()
        line = f"{indent(runner, depth)}{name_of(frame)}: {state_text(frame, words)}"
        if not is_alive(frame):
            pause = ""
        elif frame["paused"]:
            line += say(runner, "paused") + held
            pause = say(runner, "paused_by") + name_of(frame)
        else:
            line += pause + held
        yield line
        children = newest_first(frame["own"]["newest_child"])
        pending += [(child, depth + 1, pause) for child in children]


#: FW_TIMER_QUEUED and FW_TIMER_DUE.
TIMER_RUNS = (1, 2)


def tree_lines(runner: Value) -> Iterator[str]:
    words, pending = Words(), [(runner["root"].address, 0, "")]
    while pending:
        group, depth, held = pending.pop()
        record = None if group["destroyed"] else scope_record(group)
        line = name = group_name(group, record)
        if record and record["time_scale"] != 1:
            line += say(runner, "time_scale", float(record["time_scale"]))
        if record and record["paused"]:
            line += say(runner, "paused")
        if record and int(record["hold"]["state"]) in TIMER_RUNS:
            left = max(-words.past(record["hold"], "deadline"), 0)
            line += say(runner, "paused_for", round(left * 1000) / 1000)
        if not group["destroyed"]:
            yield indent(runner, depth) + line
        if group["paused"]:
            held = say(runner, "paused_by") + name
        yield from member_lines(group, depth + 1, held, words)
        pending += [(inner, depth + 1, held) for inner in inner_groups(group)]


def needed_by(frame: Value) -> Iterator[Value]:
    """The running coroutines that must end before this one can go on."""
    needed = []
    if wait := wait_state(frame, "describe_outcome_wait", "outcome_wait"):
        needed = [wait["watch"]["coro"]]
    elif wait := wait_state(frame, "describe_contest", "contest"):
        if str(wait["kind"]) == "FW_CONTEST_ALL" and not wait["over"]:
            handles = (wait["branches"][i]["handle"] for i in range(int(wait["count"])))
            needed = [frame_of(runner_of(frame), handle) for handle in handles]
    return (other for other in needed if other and is_alive(other))


def deadlock_lines(runner: Value) -> Iterator[str]:
    """The search of lib/standard/debug/deadlock.c. The path begins with a root that needs all."""
    path = [(None, (frame for frame in all_frames(runner) if is_alive(frame)))]
    depths: dict[int, int] = {}
    reported = 0
    while path:
        needed = next(path[-1][1], None)
        if needed is None:
            depths[int(path.pop()[0] or 0)] = 0
            reported = min(reported, len(path) - 1)
        elif int(needed) not in depths:
            depths[int(needed)] = len(path)
            path.append((needed, needed_by(needed)))
        elif depths[int(needed)] > reported:
            cycle = [frame for frame, _ in path[depths[int(needed)] :]] + [needed]
            yield say(runner, "deadlock") + say(runner, "needs").join(map(name_of, cycle))
            reported = len(path) - 1


# The stacks

#: Stands for the context of the stack that the thread is on.
LIVE = 0

#: For each processor: the word in which each register is saved, and how many words there are.
REGISTER_WORDS = {
    "i386:x86-64": (dict(r15=1, r14=2, r13=3, r12=4, rbx=5, rbp=6, rip=7), "rsp", 8),
    "aarch64": ({**{f"x{n}": n - 9 for n in range(19, 31)}, "pc": 21}, "sp", 22),
}


def stack_of(frame: Value) -> Optional[Value]:
    stack = None if frame["stackless"] else cast(frame["storage"].address, "fiber")["stack"]
    return cast(stack, "stack", back_end()) if stack else None


def back_end() -> gdb.Block:
    return gdb.lookup_global_symbol("fw__context_begin").symtab.static_block()


def saved_registers(context: int) -> dict[str, int]:
    processor = gdb.selected_inferior().architecture().name()
    block = back_end()
    fields = [field.name for field in struct_type("stack", block).fields()]
    if processor not in REGISTER_WORDS or "high" in fields:
        raise gdb.GdbError("Suspended stacks can be read only on POSIX x86-64 and AArch64.")
    if "start" in fields:  # A sanitizer's annotation is around it.
        context = int(cast(context, "annotation", block)["inner"])
    if "home_registers" in fields:
        words = Value(context).cast(gdb.lookup_type("unsigned long").pointer())
        places, stack_pointer, count = REGISTER_WORDS[processor]
        registers = {name: int(words[place]) for name, place in places.items()}
        return {**registers, stack_pointer: context + 8 * count}
    saved = cast(context, "ucontext_t", block)["uc_mcontext"]
    if processor == "aarch64":
        registers = {f"x{n}": int(saved["regs"][n]) for n in range(19, 31)}
        # glibc's swapcontext keeps its return address in the place of x1.
        caller = int(saved["regs"][1])
        return {**registers, "sp": int(saved["sp"]), "pc": caller, "x30": caller}
    places = dict(r12=4, r13=5, r14=6, r15=7, rbp=10, rbx=11, rsp=15, rip=16)
    return {name: int(saved["gregs"][place]) for name, place in places.items()}


class Graft(gdb.unwinder.Unwinder):
    """Has gdb take a suspended stack for the caller of the thread's newest frame. Setting the
    registers would be simpler, but those of a core file cannot be set."""

    class Id:
        """gdb gives up if a caller's stack is below its callee's, so this is the lowest."""

        def __init__(self, pc: Value) -> None:
            self.sp, self.pc = Value(8).cast(pc.type), pc

    def __init__(self) -> None:
        super().__init__("framewise")
        self.registers: dict[str, int] = {}
        self.newest_sp = 0

    def __call__(self, pending: gdb.PendingFrame) -> Optional[gdb.UnwindInfo]:
        if not self.registers or int(pending.read_register("sp")) != self.newest_sp:
            return None
        info = pending.create_unwind_info(Graft.Id(pending.read_register("pc")))
        for name, number in self.registers.items():
            kind = pending.read_register(name).type
            info.add_saved_register(name, Value(number).cast(kind))
        return info

    @contextmanager
    def of(self, context: int) -> Iterator[int]:
        """Gives how many frames at the top are still the thread's own."""
        selected, frame, own = gdb.selected_frame().level(), gdb.newest_frame(), 1
        while frame.type() == gdb.INLINE_FRAME:
            frame, own = frame.older(), own + 1
        self.newest_sp = int(frame.read_register("sp"))
        self.registers = saved_registers(context)
        gdb.invalidate_cached_frames()
        try:
            yield own
        finally:
            self.registers = {}
            gdb.invalidate_cached_frames()
            gdb.execute(f"select-frame level {selected}", to_string=True)


def programs_part(entries: list[str]) -> list[str]:
    """Leaves out the library's calls at both ends of a suspended stack, which are always alike."""
    home = library().symtab.filename
    folder = re.escape(home.removesuffix("core/scheduler.c"))
    files = rf"{re.escape(home)}|{folder}(base|context|core|standard)/.*"
    files += r"|.*\bframewise(/.*lines)?\.h"
    ours = re.compile(rf".* at ({files}):\d+$|.* in swapcontext ", re.MULTILINE)
    kept = [number for number, entry in enumerate(entries) if not ours.match(entry)]
    return entries[kept[0] : kept[-1] + 1] if kept else entries


class Backtraces:
    """Prints stacks, none of them twice."""

    #: Awaits may nest without end. The rest can be asked for by handle.
    MOST_AWAITERS = 50
    is_printing = False

    def __init__(self, options: str = "") -> None:
        self.options, self.words = options, Words()
        self.shown: set[int] = set()
        self.in_progress = list(self.stacks_in_progress())

    @staticmethod
    def stacks_in_progress() -> Iterator[tuple[Optional[Value], int]]:
        """The bodies that are in the middle of a turn, and None for the thread's own stack, each
        with its context. There are several after an eager start, or with a runner in a runner."""
        context, host = LIVE, None
        for site in readable_sites():
            if str(site["kind"]) == "SITE_HOST_CALL" and host is None:
                host = context
                call = gdb.lookup_static_symbol("requested_call").value()
                if not call:
                    break
                context = int(call["caller"])
            elif str(site["kind"]) == "SITE_BODY" and site["resumer"]:
                yield site["coro"], context
                context = int(site["resumer"])
        yield None, context if host is None else host

    def stack(self, context: int) -> None:
        Backtraces.is_printing = True
        try:
            if context == LIVE:
                own, text = 0, gdb.execute(f"backtrace {self.options}", to_string=True)
            else:
                with GRAFT.of(context) as own:
                    text = gdb.execute(f"backtrace {self.options}", to_string=True)
        finally:
            Backtraces.is_printing = False
        entries = re.split(r"(?m)^#\d+ +", text)[1 + own :]
        for number, entry in enumerate(entries if context == LIVE else programs_part(entries)):
            gdb.write(f"#{number:<2} {entry}")

    def coroutine(self, frame: Value, heading: str = "") -> None:
        self.shown.add(int(frame))
        print(f"{heading}{name_of(frame)}: {state_text(frame, self.words)}")
        for each, context in self.in_progress:
            if each and each == frame:
                return self.stack(context)
        if frame["stackless"]:
            return
        if not stack_of(frame) or not frame["resumes"] or frame["phase"] > constant("PHASE_ENDING"):
            print("    It has no calls in progress.")
        elif frame["executing"] and not any(site["coro"] == frame for site in readable_sites()):
            print("    It is running: select its thread, and use `backtrace`.")
        elif not stack_of(frame)["low"]:
            print("    Its stack is missing from this core file. Use `fw gcore` in place of gcore.")
        else:
            self.stack(int(frame["suspended"]))

    def awaiters(self, frame: Value) -> None:
        for count in range(self.MOST_AWAITERS + 1):
            frame = awaiter_of(frame)
            if not frame or int(frame) in self.shown:
                return
            if count == self.MOST_AWAITERS:
                print(f"\nMore follow: fw backtrace {slot_of(frame['handle'])[0]}")
            else:
                self.coroutine(frame, "\nAwaited by ")

    def beneath(self, running: Value) -> None:
        """All that leads to the running coroutine, but for the stack that the thread is on."""
        live = next((frame for frame, context in self.in_progress if context == LIVE), None)
        if live and live == running:
            self.shown.add(int(running))
            print(f"\nThat is the stack of {name_of(running)}.")
        else:
            self.coroutine(running, "\nThat is a call made for ")
        self.awaiters(running)
        for frame, context in self.in_progress:
            if context != LIVE and not frame:
                print("\nThe thread's own stack:")
                self.stack(context)
            elif context != LIVE and int(frame) not in self.shown:
                self.coroutine(frame, "\nRun from ")
                self.awaiters(frame)


def readable_sites() -> list[Value]:
    """gdb cannot read thread-local variables under every C library, which leaves $fw_runner."""
    try:
        return list(sites())
    except gdb.error:
        return []


def running_frame() -> Optional[Value]:
    for site in readable_sites():
        # After a plain yield the site still names the body that has left.
        if site["coro"] and (str(site["kind"]) != "SITE_BODY" or site["resumer"]):
            return site["coro"]
    return None


def awaiter_of(frame: Value) -> Optional[Value]:
    """The owner that awaits it, alone or in a combinator; or else its first joiner."""
    watch, owner = frame["own"]["first_watch"], frame["owner"]
    if not watch:
        return None
    wait = owner["wait"] if owner else None
    if wait and 0 <= int(watch["user"]) - int(wait) < wait["size"]:
        return owner
    callback = function_at(watch["ended"])
    name = callback.function.name if callback else ""
    if name == "wake_receiver":
        return container(watch["user"], "wait_record", "state")["coro"]
    if name == "branch_ended":
        return cast(watch["user"], "watched_branch", callback)["contest"]["waiter"]
    return cast(watch["user"], "fw_frame") if name == "target_ended" else None


# The commands


def chosen_frames(runner: Value, choice: str) -> list[Value]:
    handle = re.fullmatch(r"#?(\d+)(?:\.(\d+))?", choice)
    if handle:
        frame = frame_in_slot(runner, int(handle[1]))
        is_stale = frame and handle[2] and slot_of(frame["handle"])[1] != int(handle[2])
        found = [frame] if frame and not is_stale else []
    else:
        found = [frame for frame in all_frames(runner) if text_of(frame["name"]) == choice]
    if not found:
        raise gdb.GdbError(f'There is no coroutine "{choice}". `fw list` shows them.')
    return found


class Prefix(gdb.Command):
    """Looks at Framewise's coroutines, in a process or in a core file.
    The commands use the selected thread's runner, or $fw_runner if that is set."""

    def __init__(self) -> None:
        super().__init__("fw", gdb.COMMAND_STACK, prefix=True)


class List(gdb.Command):
    """Lists the scopes, the coroutines and any deadlocks, as fw_dump does.
    Usage: fw list"""

    def __init__(self) -> None:
        super().__init__("fw list", gdb.COMMAND_STACK)

    def invoke(self, argument: str, from_tty: bool) -> None:
        if argument:
            raise gdb.GdbError("Usage: fw list")
        runner = find_runner()
        update, seconds = int(runner["updates"]), sum_of(runner["elapsed"])
        print(say(runner, "heading", update, seconds, int(runner["running"])), end="")
        for lines in (tree_lines, deadlock_lines):
            for line in lines(runner):
                print(line)


class Backtrace(gdb.Command):
    """Prints the stack of a coroutine, and of each one that awaits it.
    Usage: fw backtrace [-full] HANDLE | NAME | -all

    A handle is written as `fw list` has it, such as 3.1, or as its first number alone.
    A name gives each coroutine that has it. -full adds the local variables."""

    def __init__(self) -> None:
        super().__init__("fw backtrace", gdb.COMMAND_STACK)

    def invoke(self, argument: str, from_tty: bool) -> None:
        full, choice = re.fullmatch(r"(-full(?: +|$))?(.*)", argument).groups("")
        if not choice:
            raise gdb.GdbError("Usage: fw backtrace [-full] HANDLE | NAME | -all")
        runner, backtraces = find_runner(), Backtraces(full)
        frames = all_frames(runner) if choice == "-all" else chosen_frames(runner, choice)
        for number, frame in enumerate(frames):
            backtraces.coroutine(frame, "\n" if number else "")
            if choice != "-all":
                backtraces.awaiters(frame)


class Awaiters(gdb.Command):
    """Prints the stacks that lead to the running coroutine. Every `backtrace` ends with this.
    Usage: fw awaiters"""

    def __init__(self) -> None:
        super().__init__("fw awaiters", gdb.COMMAND_STACK)

    def invoke(self, argument: str, from_tty: bool) -> None:
        # This is also called in a program that has no Framewise, and must then say nothing.
        if Backtraces.is_printing or not gdb.lookup_global_symbol("fw__here"):
            return
        if running := running_frame():
            Backtraces().beneath(running)


class Gcore(gdb.Command):
    """Saves a core file that has the runner's stacks in it.
    Usage: fw gcore FILE

    gcore gives up on a mapping at its first guard page, and since Linux 6.13 those lie among the
    stacks. So this runs gcore, and then writes each stack to its place in the file."""

    def __init__(self) -> None:
        super().__init__("fw gcore", gdb.COMMAND_FILES, gdb.COMPLETE_FILENAME)

    @staticmethod
    def segments(core: BinaryIO) -> list[tuple[int, int, int]]:
        """The address, the offset and the size of each piece of memory in a 64-bit ELF file."""
        table, entry_size, count = struct.unpack("=32xQ14xHH", core.read(58))
        core.seek(table)
        entries = (struct.unpack_from("=I4xQQ8xQ", core.read(entry_size)) for _ in range(count))
        return sorted((at, offset, size) for kind, offset, at, size in entries if kind == 1)

    def invoke(self, argument: str, from_tty: bool) -> None:
        runner = find_runner()
        if not argument or runner.type.sizeof != 8:
            raise gdb.GdbError("Usage: fw gcore FILE, for a 64-bit program")
        gdb.execute(f"gcore {argument}")
        with open(os.path.expanduser(argument), "r+b") as core:
            segments = self.segments(core)
            for stack in filter(None, map(stack_of, all_frames(runner))):
                low, high = int(stack["low"]), int(stack + 1)
                address, offset, size = segments[bisect(segments, (low, math.inf)) - 1]
                if address <= low and high <= address + size:
                    core.seek(offset + low - address)
                    core.write(gdb.selected_inferior().read_memory(low, high - low))


GRAFT = Graft()
gdb.unwinder.register_unwinder(None, GRAFT, replace=True)
for command in (Prefix, List, Backtrace, Awaiters, Gcore):
    command()
with gdb.with_parameter("confirm", False):
    gdb.execute("define hookpost-backtrace\nfw awaiters\nend")
