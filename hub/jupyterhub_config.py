"""The course on one Linux machine: `./course python -m jupyterhub -f hub/jupyterhub_config.py`.

Put your own settings in `settings.py` in the hub's folder. See docs/hub.md.
"""

import os
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from hub import startup
from hub.accounts import RosterAuthenticator
from hub.spawner import SandboxSpawner

c = get_config()  # type: ignore[name-defined]  # noqa: F821
folder = startup.make_folder()
# The proxy is installed beside this Python.
os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ.get('PATH', '')}"

c.JupyterHub.bind_url = "http://127.0.0.1:8000"
c.JupyterHub.db_url = f"sqlite:///{folder / 'hub.sqlite'}"
c.JupyterHub.cookie_secret_file = str(folder / "cookie-secret")
c.ConfigurableHTTPProxy.pid_file = str(folder / "proxy.pid")

c.JupyterHub.authenticator_class = RosterAuthenticator
c.RosterAuthenticator.allow_all = True  # all on the roster, since nobody else has a password

c.JupyterHub.spawner_class = SandboxSpawner
c.Spawner.disable_user_config = True
c.Spawner.mem_limit = "3G"
c.Spawner.cpu_limit = 2
c.Spawner.http_timeout = 180  # a whole class logs in at once

c.JupyterHub.services = [
    {
        "name": "idle-culler",
        "command": [sys.executable, "-m", "jupyterhub_idle_culler"],
    }
]
c.JupyterHub.load_roles = [
    {
        "name": "idle-culler",
        "services": ["idle-culler"],
        "scopes": ["list:users", "read:users:activity", "read:servers", "delete:servers"],
    }
]

if (folder / "settings.py").exists():
    load_subconfig(str(folder / "settings.py"))  # type: ignore[name-defined]  # noqa: F821

startup.finish(c)
