"""What isolation takes from the machine: bubblewrap, the system's programs, and a few of its settings."""

import os
import shutil
import stat
import subprocess
import sys
import tempfile
from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path

from stoic._util.folders import cache_folder
from stoic._util.wording import shorten
from stoic.kernel.errors import UsageError
from stoic.tools.isolation.seccomp import is_supported

NAMESPACES = (
    *("--unshare-all", "--unshare-user", "--disable-userns"),
    *("--cap-drop", "ALL", "--die-with-parent", "--new-session"),
)

_PROGRAMS = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/libx32", "/nix/store")
# The rest of /etc stays out, since services keep their credentials there.
_SETTINGS = (
    *("passwd", "group", "hosts", "nsswitch.conf", "protocols", "services", "mime.types", "shells"),
    *("localtime", "timezone", "os-release", "debian_version", "locale.alias", "terminfo", "fonts"),
    *("alternatives", "ld.so.cache", "ld.so.conf", "ld.so.conf.d", "ld-musl-*", "python3*", "perl"),
    *("ssl/certs", "ssl/cert.pem", "ssl/openssl.cnf", "ca-certificates", "crypto-policies", "pki/ca-trust"),
    *("pki/tls/certs", "pki/tls/cert.pem", "pki/tls/openssl.cnf", "java*", "maven/m2.conf", "php", "R"),
)
# Installing a package or a certificate changes one of these.
_SIGNS_OF_CHANGE = ("/etc", "/etc/alternatives", "/etc/ssl/certs", "/etc/hosts")

_INSTALL = "Install bubblewrap 0.8 or newer, as with `apt install bubblewrap` or `dnf install bubblewrap`."
_PERMIT = (
    "It needs user namespaces. On Ubuntu, install apparmor-profiles and load its bwrap-userns-restrict. "
    "Elsewhere, set the sysctl user.max_user_namespaces above 0. A container must be allowed to make them."
)


def find_bubblewrap() -> str:
    """Give the path of a bubblewrap that works here, or raise an error that says how to get one."""
    if sys.platform != "linux" or not is_supported():
        raise UsageError(
            "Isolation needs bubblewrap, on Linux for x86-64 or ARM64. "
            "Elsewhere, run Stoic in a Linux virtual machine, or give the workspace a container as executor=."
        )
    return _tried(os.environ.get("PATH", os.defpath))


@cache
def _tried(path: str) -> str:
    """The system's own comes first, since PATH may lead into a folder that commands can write."""
    folders = [each for each in path.split(os.pathsep) if os.path.isabs(each)]
    folders.sort(key=lambda each: not Path(each).is_relative_to("/usr"))
    if not (program := shutil.which("bwrap", path=os.pathsep.join(folders))):
        raise UsageError(f"Isolation needs bwrap, which is not on PATH. {_INSTALL}")
    trial = [
        program,
        *NAMESPACES,
        *program_mounts(),
        "--proc",
        "/proc",
        "--dev",
        "/dev",
        "/bin/sh",
        "-c",
        ":",
    ]
    try:
        done = subprocess.run(trial, stdin=subprocess.DEVNULL, capture_output=True, env={}, timeout=30)
    except (OSError, subprocess.TimeoutExpired) as error:
        raise UsageError(f"{program} does not run: {shorten(str(error), 200)}. {_INSTALL}") from None
    if done.returncode:
        said = shorten(done.stderr.decode(errors="replace").strip(), 200)
        advice = _INSTALL if "Unknown option" in said else _PERMIT
        raise UsageError(f"bubblewrap cannot isolate here ({said}). {advice}")
    return os.path.realpath(program)


@cache
def program_folders() -> tuple[Path, ...]:
    """Give the folders of the system's programs and libraries, without those that are links."""
    return tuple(Path(each) for each in _PROGRAMS if os.path.isdir(each) and not os.path.islink(each))


@cache
def program_links() -> tuple[str, ...]:
    """Give bubblewrap's options for links such as /bin."""
    links = filter(os.path.islink, _PROGRAMS)
    return tuple(word for each in links for word in ("--symlink", os.readlink(each), each))


def program_mounts() -> list[str]:
    folders = map(str, program_folders())
    return [*(word for each in folders for word in ("--ro-bind", each, each)), *program_links()]


def settings_mounts(*, as_one: bool) -> list[str]:
    """Give bubblewrap's options for /etc. As one mount of a cached copy, they halve the time to start."""
    if as_one:
        with suppress(OSError):
            return ["--ro-bind", str(_copy_of_settings()), "/etc"]
    return [word for each in map(str, _settings()) for word in ("--ro-bind-try", each, each)]


def _settings() -> list[Path]:
    return [path for pattern in _SETTINGS for path in Path("/etc").glob(pattern)]


def _copy_of_settings() -> Path:
    changes = [os.stat(each).st_ctime_ns for each in _SIGNS_OF_CHANGE if os.path.exists(each)]
    copy = cache_folder() / "isolation" / sha256(repr((_SETTINGS, changes)).encode()).hexdigest()[:16]
    if not copy.is_dir():
        copy.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=copy.parent) as drafts:
            for path in _settings():
                _copy_public(path, Path(drafts, *path.parts[1:]))
            with suppress(OSError):  # Another process was first.
                os.rename(Path(drafts, "etc"), copy)
    return copy


def _copy_public(path: Path, to: Path) -> None:
    mode = path.lstat().st_mode
    to.parent.mkdir(parents=True, exist_ok=True)
    if stat.S_ISLNK(mode):
        to.symlink_to(path.readlink())
    elif stat.S_ISREG(mode) and mode & stat.S_IROTH:
        shutil.copy(path, to)
    elif stat.S_ISDIR(mode) and mode & stat.S_IROTH:
        for each in path.iterdir():
            _copy_public(each, to / each.name)
