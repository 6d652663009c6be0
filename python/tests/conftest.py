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
# Far more seconds than any test takes on a busy machine. It only turns a hang into a failure.
DEADLINE = 600


def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    for item in items:
        item.add_marker(pytest.mark.timeout(DEADLINE))


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory: pytest.TempPathFactory) -> Iterator[None]:
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FEWEST_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        patch.delenv("FEWEST_CACHE_LIMIT", raising=False)
        yield


def run_command(*words: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run([*COMMAND, *words], capture_output=True, text=True, check=False)


def command_json(*words: str) -> list[dict[str, Any]]:
    return [json.loads(line) for line in run_command(*words, "--json").stdout.splitlines()]
