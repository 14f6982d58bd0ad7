"""Judge a kernel, in any language: compile it, X-ray it, and only then let the driver run it."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from helpers.checking.answer import code_of, line_of
from helpers.checking.compare import compare_array
from helpers.checking.judge import Attempt
from helpers.checking.report import Failed, failure
from helpers.checking.spec import Case, Chain, In, Launch
from helpers.checking.worker import Stopped, findings_from
from helpers.errors import Unavailable
from helpers.findings import Finding

COMPILE_SECONDS = 8
XRAY_SECONDS = 6
#: The X-ray first gets this many steps, and more only once the driver has shown that they end.
XRAY_STEPS = 300_000
MORE_STEPS = 8
RUN_SECONDS = 3
ANALYSIS = "helpers.checking.inside.analysis"

#: The contents of each piece of a case's memory.
Contents = dict[In, np.ndarray]

_COUNTED = {
    "global_reads": "reads of global memory",
    "global_writes": "writes to global memory",
    "local_reads": "reads of local memory",
    "local_writes": "writes to local memory",
    "atomics": "atomic operations",
    "global_atomics": "atomic operations on global memory",
    "transactions": "memory transactions",
    "bank_conflicts": "bank conflicts",
    "barriers": "barriers",
    "idle_lanes": "as the share of idle lanes",
}


class Language(ABC):
    """What differs between kernel languages. `judge` is the same for all."""

    #: The worker's functions, as "module:function". Each takes a `job` and `arrays`.
    #: Without a `driver` the X-ray's values are judged, and without a `tracer` only the driver's.
    driver: str | None
    tracer: str | None

    def __init__(self, attempt: Attempt) -> None:
        self.attempt, self.report, self.worker = attempt, attempt.report, attempt.worker
        definitions = attempt.exercise.definitions
        self.defines = {name: str(value) for name, value in definitions.get("DEFINES", {}).items()}
        self.text = self.report.source
        if "APPEND" in definitions:
            self.text += "\n" + attempt.exercise.text(definitions["APPEND"])
        #: Oddities of the declarations. They are reported only if the results bear them out.
        self.suspects: list[Finding] = []

    @abstractmethod
    def compile(self) -> tuple[int, ...] | None:
        """Raises Failed for a compile error. Returns the local size that the source declares."""

    @abstractmethod
    def check_signature(self, launch: Any) -> None:
        """Raises Failed if the answer cannot be launched so. May add to `suspects`."""

    @abstractmethod
    def job(self, launch: Any) -> dict[str, Any]:
        """All that the worker needs for a launch, but for the arrays."""

    @abstractmethod
    def name(self, launch: Any, slot: Any) -> str:
        """What the learner calls this memory."""

    @abstractmethod
    def group(self, launch: Any) -> tuple[int, ...] | None:
        """The local size of a launch of the answer."""

    def source(self, launch: Launch) -> dict[str, Any]:
        text = self.attempt.exercise.text(launch.file) if launch.file else self.text
        return {"text": text, "defines": self.defines}

    def build(self, target: str, **arguments: Any) -> Any:
        """Call a compiler in the worker."""
        try:
            return self.worker.call(
                target, COMPILE_SECONDS, text=self.text, defines=self.defines, **arguments
            )
        except Stopped as stopped:
            message = f"The compiler could not cope with this source. {stopped.findings[0].message}"
            raise failure("compile", None, message) from None

    def describe(self, language: str) -> dict[str, Any]:
        """The declarations. Read before compiling, since runaway macros would swamp a compiler."""
        try:
            declared: dict[str, Any] = self.build(f"{ANALYSIS}:describe", language=language)
        except Failed as failed:
            return {"not_analysed": failed.findings[0].message}
        if "macros expand" in declared.get("not_analysed", ""):
            raise failure("compile", None, f"The answer is too large: {declared['not_analysed']}.")
        return declared

    def judge(self) -> None:
        # A compiler that reads other files could be made to read a solution, or to quote them.
        joined = code_of(self.report.source.replace("??/", "\\").replace("\\\n", ""), "opencl")
        if line := line_of(r"(#|%:|\?\?=)\s*(include|import|embed)", joined):
            raise failure("compile", line, "An answer stands alone, and needs no #include.")
        cases = self.attempt.cases(self.compile())
        labels = distinct([case.label or _label(case) for case in cases])
        for launch in (launch for case in cases for launch in _launches(case)):
            if not launch.file:
                self.check_signature(launch)
        try:
            traced = self._trace_all(cases, labels)
            self._run_all(cases, labels, traced)
        except Failed as failed:
            if failed.kind not in ("race", "barrier-divergence", "timeout"):
                failed.findings[:0] = self.suspects[:1]
            raise
        for case, label in zip(cases, labels, strict=True):
            self._check_budget(case, label)

    def _trace_all(self, cases: Sequence[Case], labels: Sequence[str]) -> dict[str, Contents]:
        """Every case is traced before any runs, since a fault outranks the values it spoils."""
        traced: dict[str, Contents] = {}
        self.costs: dict[Launch, dict[str, float]] = {}
        for case, label in zip(cases, labels, strict=True):
            if self.tracer and all(launch.analyse for launch in _launches(case)):
                self.report.case = label
                contents = self._trace(self.tracer, case)
                if isinstance(contents, str):
                    if self.driver is None:
                        raise self.no_driver(contents)
                    self.report.note(
                        f"Only the values were judged. Safety was not analysed: {contents}"
                    )
                    return {}
                traced[label] = contents
                own = [self.costs[launch] for launch in _launches(case) if not launch.file]
                self.report.counts[label] = own[0] if own else {}
        self.report.analysed = bool(traced)
        return traced

    def no_driver(self, reason: str) -> Unavailable:
        return Unavailable(f"There is no driver, and the X-ray cannot judge this: {reason}")

    def _trace(self, tracer: str, case: Case, patience: int = 1) -> Contents | str:
        """The memory at the end, or the reason why the X-ray cannot say."""
        contents = _initial(case)
        uses = Counter(data for launch in _launches(case) for data in set(launch.slots.values()))
        for launch in _launches(case):
            outputs = [s for s, data in launch.slots.items() if data.must_fill and uses[data] == 1]
            options = {"outputs": outputs, "steps": XRAY_STEPS * patience}
            try:
                trace = self._call(tracer, XRAY_SECONDS, launch, contents, **options)
            except Stopped:
                return "the X-ray ran out of time or memory."
            if findings := findings_from(trace["findings"]):
                self.report.scene = None if launch.file else trace["scene"]
                raise self._fault(launch, findings, contents)
            if trace["out_of_steps"]:
                line = None if launch.file else trace["line"]
                if patience > 1:
                    return "it takes more steps than the X-ray follows."
                self._see_it_end(case, line)
                return self._trace(tracer, case, MORE_STEPS)
            if trace["not_analysed"]:
                return str(trace["not_analysed"])
            self.costs[launch] = trace["counts"]
        return contents

    def _see_it_end(self, case: Case, line: int | None) -> None:
        """Slow or endless? A compiler may delete an endless loop, so the values must be right."""
        if self.driver:
            with suppress(Failed):
                return self._compare(case, self._run(self.driver, case))
        message = "This loop does not end" if line else "The kernel does not finish"
        raise failure("timeout", line, f"{message}, or takes far longer than the task needs.")

    def _fault(self, launch: Launch, findings: list[Finding], contents: Contents) -> Failed:
        if launch.file:
            findings = [
                Finding(f.kind, None, f"In {launch.file}, which uses your results: {f}")
                for f in findings
            ]
        # One slip on a line often shows in each of its arrays.
        firsts = {(f.kind, f.line): f for f in reversed(findings)}
        failed = Failed(*[f for f in findings if firsts[f.kind, f.line] is f][:3])
        if failed.kind == "unwritten":
            try:
                self._compare(launch, contents)
            except Failed as pattern:
                if pattern.kind == "unwritten":
                    failed.findings = [replace(pattern.findings[0], line=findings[0].line)]
                    failed.difference = pattern.difference
        return failed

    def _call(
        self, target: str, seconds: float, launch: Launch, contents: Contents, **more: Any
    ) -> Any:
        """One launch in the worker. `contents` is brought up to date."""
        arrays = {slot: contents[data] for slot, data in launch.slots.items()}
        reply = self.worker.call(target, seconds, job=self.job(launch), arrays=arrays, **more)
        for slot, after in reply["arrays"].items():
            before = arrays[slot]
            if after != before.tobytes():  # one piece of memory may be in two slots
                data = np.frombuffer(after, before.dtype).reshape(before.shape)
                contents[launch.slots[slot]] = data
        return reply

    def _run(self, driver: str, case: Case) -> Contents:
        contents = _initial(case)
        printed = ""
        for launch in _launches(case):
            try:
                seconds = RUN_SECONDS if launch.analyse else 3 * RUN_SECONDS
                reply = self._call(driver, seconds, launch, contents)
            except Stopped as stopped:
                if stopped.kind == "timeout":
                    message = f"{stopped.findings[0].message} Does every loop end?"
                    raise failure("timeout", None, message) from None
                raise
            printed += self.worker.output
            for slot in reply["overrun"]:
                self.worker.stop()  # its heap may be damaged
                raise failure(
                    "out-of-bounds", None, f"It writes outside {self.name(launch, slot)}."
                )
        self.printed = printed
        return contents

    def _compare(self, case: Case, contents: Contents) -> None:
        launches = _launches(case)
        # The learner's own name for a piece of memory is the best one.
        places = {
            data: (launch, slot)
            for launch in sorted(launches, key=lambda launch: not launch.file)
            for slot, data in launch.slots.items()
        }
        for data, (launch, slot) in places.items():
            if data.expected:
                one_each = not launch.file and launch.size == data.initial.shape[:1]
                group = self.group(launch) if one_each else None
                compare_array(self.name(launch, slot), contents[data], data.expected, group)
        for owner in dict.fromkeys([*launches, case]):
            if owner.verifier:
                slots = (item for launch in _launches(owner) for item in launch.slots.items())
                if objection := owner.verifier({slot: contents[data] for slot, data in slots}):
                    raise failure("wrong-result", None, objection)

    def _run_all(
        self, cases: Sequence[Case], labels: Sequence[str], traced: dict[str, Contents]
    ) -> None:
        """Of the wrong results, the largest is reported, since it shows a pattern best."""
        wrong = []
        for case, label in zip(cases, labels, strict=True):
            self.report.case, self.printed = label, ""
            if not self.driver and label not in traced:
                continue
            contents = self._run(self.driver, case) if self.driver else traced[label]
            try:
                self._compare(case, contents)
            except Failed as failed:
                size = min(failed.difference.wrong.size, 20_000) if failed.difference else 0
                wrong.append((size, label, self.printed, failed))
            else:
                self.report.right.append(label)
                self.report.output = self.report.output or self.printed
        if wrong:
            _, self.report.case, self.report.output, worst = max(wrong, key=lambda row: row[0])
            raise worst

    def _check_budget(self, case: Case, label: str) -> None:
        for launch in _launches(case):
            if not launch.limits:
                continue
            if launch not in self.costs:
                self.report.note("The access budget was not judged, since the X-ray counts it.")
                continue
            counts = self.report.counts[label] = self.costs[launch]
            self.report.budgets[label] = launch.limits
            over = [
                f"{counts[name]:,.6g} {_COUNTED[name]}, where the budget is {limit:,.6g}"
                for name, limit in launch.limits.items()
                if counts[name] > limit
            ]
            if over:
                self.report.case, self.report.right = label, []
                message = f"The values are right, but it has {'; and '.join(over)}. {launch.advice}"
                raise failure("wrong-result", None, message.strip())


def distinct(labels: list[str]) -> list[str]:
    seen: Counter[str] = Counter()
    unique: list[str] = []
    for label in labels:
        seen[label] += 1
        unique.append(label if seen[label] == 1 else f"{label} (case {len(unique) + 1})")
    return unique


def _launches(case: Any) -> Sequence[Launch]:
    return case.launches if isinstance(case, Chain) else [case]


def _initial(case: Case) -> Contents:
    return {data: data.initial for launch in _launches(case) for data in launch.slots.values()}


def _label(case: Case) -> str:
    launch = next((one for one in _launches(case) if not one.file), _launches(case)[0])

    def parts() -> Iterator[str]:
        for name, value in launch.scalars.items():
            if isinstance(value, int | np.integer):
                yield f"{name} = {value}"

    return launch.label or ", ".join(list(parts())[:3]) or f"size {'×'.join(map(str, launch.size))}"
