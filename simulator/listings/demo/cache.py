"""The demo database: fictional homes in real Tokyo, generated on first use."""

from contextlib import suppress
from pathlib import Path
from zlib import crc32

from simulator.errors import UserError
from simulator.listings.demo.tokyo import tokyo
from simulator.listings.homes import feature_positions
from simulator.listings.storage import COLUMNS, VERSION, Header
from simulator.paths import bundled, private_folder

#: Raise this with any change to the generator's code. A change to its data is noticed without it.
GENERATOR_VERSION = 5
SIZE = 20_000
SEED = 38


def demo_header() -> Header:
    return Header("JPY", "m2", tokyo().places(), fictional=True, stated=frozenset([*COLUMNS, *feature_positions()]))


def demo_path() -> Path:
    data = b"".join(bundled(name).read_bytes() for name in ("tokyo.toml", "demo_features.toml", "fields.toml"))
    path = private_folder("listings") / f"demo-{VERSION}-{GENERATOR_VERSION}-{crc32(data):08x}.db"
    if not path.exists():
        try:
            write_demo(path, SIZE)
        except UserError:
            # Windows will not replace a file that another copy has just written and opened. That one is as good.
            if not path.exists():
                raise
        for outdated in set(path.parent.glob("demo-*.db")) - {path}:
            with suppress(OSError):
                outdated.unlink()
    return path


def write_demo(path: Path, size: int) -> None:
    from simulator.listings.demo.generator import generate
    from simulator.listings.writer import writing

    with writing(path) as writer:
        for start in range(0, size, SIZE):
            writer.add(generate(min(SIZE, size - start), SEED + start))
        writer.finish(demo_header())
