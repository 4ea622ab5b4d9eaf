"""The page: its markup, style, script and data in one file."""

import base64
import gzip
import hashlib
import json
from pathlib import Path
from string import Template

from catan_diplo_env.viewer.frame_store import Data

_STATIC = Path(__file__).with_name("static")
_SCRIPTS = ("elements", "story", "charts", "sidebar", "controls", "main")


def page_of(data: Data) -> str:
    """Return the page. Users' text is only in its data, which is packed, and is never markup."""
    style, script = _read("page.css"), "\n".join(_read(f"{name}.js") for name in _SCRIPTS)
    packed = gzip.compress(json.dumps(data, separators=(",", ":")).encode(), 6, mtime=0)
    return Template(_read("page.html")).substitute(
        style=style,
        script=script,
        style_hash=_base64(hashlib.sha256(style.encode()).digest()),
        script_hash=_base64(hashlib.sha256(script.encode()).digest()),
        data=_base64(packed),
    )


def _read(name: str) -> str:
    return (_STATIC / name).read_text(encoding="utf-8")


def _base64(content: bytes) -> str:
    return base64.b64encode(content).decode()
