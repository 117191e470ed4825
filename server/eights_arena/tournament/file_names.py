"""What is where in a tournament's folder of results. Each name is good as a link too."""

import re
from hashlib import sha256

PAGE_FILE = "index.html"
JSON_FILE = "results.json"
CSV_FILE = "crosstable.csv"
PROGRESS_FILE = "progress.jsonl"
LOG_FOLDER = "logs"
RECORD_FOLDER = "records"

# Windows reserves some names for devices, and it and macOS ignore case.
_SAFE_AS_IT_IS = re.compile(r"(?!(con|prn|aux|nul|com\d|lpt\d)\b)[a-z0-9][a-z0-9._-]{0,59}")


def log_path(name: str) -> str:
    """
    >>> log_path("ada.py"), log_path("../Ada?.py")[:12]
    ('logs/ada.py.log', 'logs/ada-py-')
    """
    return f"{LOG_FOLDER}/{_stem(name)}.log"


def record_path(name: str, kind: str) -> str:
    return f"{RECORD_FOLDER}/{_stem(name)}-{kind}.json"


def _stem(name: str) -> str:
    if _SAFE_AS_IT_IS.fullmatch(name):
        return name
    words = re.findall("[a-z0-9]+", name.lower()[:50])
    return "-".join([*words, sha256(name.encode()).hexdigest()[:8]])
