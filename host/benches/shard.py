"""Times the first game of a million boards, whole and as a shard, and the exit after Ctrl-C.

python3 host/benches/shard.py target/release/boardbench [ROUNDS]
"""

import signal
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

RUN = ["run", "exec:echo 0", "--boards", "crystal:1-1000000", "--json"]


def measure(host: Path, flags: list[str]) -> tuple[float, float]:
    """The seconds until the first game is printed, and from Ctrl-C until the exit."""
    with tempfile.TemporaryDirectory() as folder:
        started = time.monotonic()
        with subprocess.Popen(
            [host, *RUN, *flags], cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        ) as run:
            if run.stdout is None or not run.stdout.readline():
                sys.exit("the run printed no game")
            first = time.monotonic()
            run.send_signal(signal.SIGINT)
            run.communicate()
        return first - started, time.monotonic() - first


def main() -> None:
    host = Path(sys.argv[1]).resolve()
    count = int(sys.argv[2]) if len(sys.argv) > 2 else 9
    rounds = [(measure(host, []), measure(host, ["--shard", "1/1000"])) for _ in range(count)]
    whole, shard = (statistics.median(pair[side][0] for pair in rounds) for side in (0, 1))
    print(f"first game: whole {whole:.3f} s, shard {shard:.3f} s, ratio {shard / whole:.2f}")
    print(f"slowest exit after Ctrl-C: {max(stop for it in rounds for _, stop in it):.3f} s")


if __name__ == "__main__":
    main()
