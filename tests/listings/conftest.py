import io
import zipfile

import pytest

from simulator.listings.database import open_listings
from simulator.listings.importing.importer import import_listings

RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


@pytest.fixture
def imported(tmp_path):
    """Imports text as a file, and gives the report and the opened database."""
    opened = []

    def run(text, encoding="utf-8", **options):
        source, database = tmp_path / "homes.csv", tmp_path / f"homes{len(opened)}.db"
        source.write_bytes(text if isinstance(text, bytes) else text.encode(encoding))
        report = import_listings(source, database, **options)
        opened.append(open_listings(database))
        return report, opened[-1]

    yield run
    for listings in opened:
        listings.close()


@pytest.fixture(scope="session")
def workbook():
    """Makes an xlsx file from each sheet's name and rows, and the ranges that are merged in every sheet."""

    def relationships(kind, targets):
        each = (f'<Relationship Id="r{at}" Type="{RELATIONS}/{kind}" Target="{to}"/>' for at, to in enumerate(targets))
        return f"<Relationships>{''.join(each)}</Relationships>"

    def worksheet(rows, merged):
        cells = (
            "".join(f'<c t="inlineStr"><is><t>{cell}</t></is></c>' if cell else "<c/>" for cell in row) for row in rows
        )
        data = "".join(f"<row>{row}</row>" for row in cells)
        merges = "".join(f'<mergeCell ref="{cells}"/>' for cells in merged)
        return f"<worksheet><sheetData>{data}</sheetData><mergeCells>{merges}</mergeCells></worksheet>"

    def make(sheets, merged=()):
        paths = [f"worksheets/{at}.xml" for at in range(len(sheets))]
        names = "".join(f'<sheet name="{name}" r:id="r{at}"/>' for at, name in enumerate(sheets))
        parts = {
            "_rels/.rels": relationships("officeDocument", ["xl/workbook.xml"]),
            "xl/workbook.xml": f'<workbook xmlns:r="{RELATIONS}"><sheets>{names}</sheets></workbook>',
            "xl/_rels/workbook.xml.rels": relationships("worksheet", paths),
            **{f"xl/{path}": worksheet(rows, merged) for path, rows in zip(paths, sheets.values(), strict=True)},
        }
        file = io.BytesIO()
        with zipfile.ZipFile(file, "w") as archive:
            for name, text in parts.items():
                archive.writestr(zipfile.ZipInfo(name), text)
        return file.getvalue()

    return make
