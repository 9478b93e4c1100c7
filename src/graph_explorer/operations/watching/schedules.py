"""The line or file with which the system's own scheduler runs a project's watches."""

import hashlib
import plistlib
import shlex
import subprocess
import sys
from typing import Annotated, Literal
from xml.sax.saxutils import escape

from pydantic import Field

from graph_explorer.operations.operation import Effect, operation
from graph_explorer.operations.views import View
from graph_explorer.operations.workspace import Workspace

Scheduler = Literal["cron", "systemd", "launchd", "windows"]
_MINUTES = (15, 10, 5, 2, 1)
_SERVICE = """\
[Unit]
Description=graph_explorer watches

[Service]
Type=oneshot
ExecStart={command}
SuccessExitStatus=4
"""
_TIMER = """\
[Unit]
Description=graph_explorer watches

[Timer]
OnCalendar=*:0/{minutes}
Persistent=true

[Install]
WantedBy=timers.target
"""
_TASK = """\
<Task version="1.2" xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task">
  <Triggers>
    <TimeTrigger>
      <Repetition><Interval>PT{minutes}M</Interval></Repetition>
      <StartBoundary>2020-01-01T00:00:00</StartBoundary>
    </TimeTrigger>
  </Triggers>
  <Settings>
    <MultipleInstancesPolicy>IgnoreNew</MultipleInstancesPolicy>
    <DisallowStartIfOnBatteries>false</DisallowStartIfOnBatteries>
    <StopIfGoingOnBatteries>false</StopIfGoingOnBatteries>
    <StartWhenAvailable>true</StartWhenAvailable>
  </Settings>
  <Actions>
    <Exec>
      <Command>{program}</Command>
      <Arguments>{arguments}</Arguments>
    </Exec>
  </Actions>
</Task>
"""


class ScheduleFile(View):
    path: str | None = Field(description="Where to save it; null for a line of the crontab")
    text: str


class Schedule(View):
    scheduler: Scheduler
    files: list[ScheduleFile]
    install: str = Field(description="The command that puts it into effect")


@operation(Effect.READ)
def get_watch_schedule(
    workspace: Workspace,
    /,
    scheduler: Annotated[Scheduler | None, Field(description="`windows` is Task Scheduler. Default: by system")] = None,
) -> Schedule:
    """Gives what makes the system run this project's watches when they are due. It installs nothing."""
    usual: dict[str, Scheduler] = {"darwin": "launchd", "win32": "windows"}
    scheduler = scheduler or usual.get(sys.platform, "cron")
    shortest = min((each.every_s for each in workspace.store.watches.all()), default=3_600)
    minutes = next((each for each in _MINUTES if each * 60 <= shortest / 2), 1)
    name = f"gx-watch-{hashlib.sha256(bytes(workspace.folder)).hexdigest()[:8]}"
    command = [sys.executable, "-m", "graph_explorer", "watch", "run", "--due", "--project", str(workspace.folder)]
    command += ["--home", str(workspace.home.path)]  # a scheduler does not have the shell's variables
    files: dict[str | None, str]
    match scheduler:
        case "cron":
            line = shlex.join(command).replace("%", r"\%")
            files, install = {None: f"*/{minutes} * * * * {line}\n"}, "crontab -e"
        case "systemd":
            unit, words = f"~/.config/systemd/user/{name}", " ".join(map(_systemd_word, command))
            files = {f"{unit}.service": _SERVICE.format(command=words), f"{unit}.timer": _TIMER.format(minutes=minutes)}
            install = f"systemctl --user enable --now {name}.timer"
        case "launchd":
            job = {"Label": name, "ProgramArguments": command, "StartInterval": minutes * 60, "RunAtLoad": True}
            path = f"~/Library/LaunchAgents/{name}.plist"
            files, install = {path: plistlib.dumps(job).decode()}, f"launchctl bootstrap gui/$(id -u) {path}"
        case "windows":
            arguments = escape(subprocess.list2cmdline(command[1:]))
            files = {f"{name}.xml": _TASK.format(minutes=minutes, program=escape(command[0]), arguments=arguments)}
            install = f"schtasks /Create /TN {name} /XML {name}.xml"
    listed = [ScheduleFile(path=path, text=text) for path, text in files.items()]
    return Schedule(scheduler=scheduler, files=listed, install=install)


def _systemd_word(word: str) -> str:
    escaped = word.replace("\\", "\\\\").replace('"', '\\"').replace("%", "%%").replace("$", "$$")
    return word if shlex.quote(word) == word == escaped else f'"{escaped}"'
