"""Put the lessons, exercises and docs inside a wheel. An editable install reads the checkout's."""

from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

SHIPPED = ("notebooks/**/*", "exercises/**/*", "docs/**/*", "README.md")


class CourseFiles(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            return
        for file in (file for pattern in SHIPPED for file in Path(self.root).glob(pattern)):
            name = file.relative_to(self.root)
            if file.is_file() and not any(part.startswith((".", "__")) for part in name.parts):
                build_data["force_include"][str(file)] = f"helpers/course/{name.as_posix()}"
