import json
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

ROOT = Path(__file__).parents[2]
COMMAND = [sys.executable, "-m", "fewest"]
# No 6x6 board like this is proved in any time that a test has.
ENDLESS = " ".join(map(str, [*range(35, 2, -1), 1, 2, 0]))


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory: pytest.TempPathFactory) -> Iterator[None]:
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FEWEST_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        yield


def run_command(*words: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run([*COMMAND, *words], capture_output=True, text=True, check=False)


def command_json(*words: str) -> list[dict[str, Any]]:
    return [json.loads(line) for line in run_command(*words, "--json").stdout.splitlines()]
