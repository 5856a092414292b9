"""Excel workbooks: the rows of every visible worksheet that has the text column."""

from collections.abc import Iterator, Sequence
from io import BytesIO

from wsd.core.errors import CutShortError, InputError
from wsd.readers.files.compression import DAMAGED
from wsd.readers.options import ReadOptions
from wsd.readers.tables.columns import (
    HEADER_SEARCH_ROWS,
    TableRow,
    cell_text,
    column_key,
    missing_column,
)

ZIP_SIGNATURE = b"PK\x03\x04"  # a workbook is a zip archive
_Cells = tuple[str, ...]


def workbook_rows(
    content: bytes, options: ReadOptions, text_columns: Sequence[str]
) -> Iterator[TableRow]:
    """The rows below each header, with their cells as text, as a CSV file would give them."""
    keys = {column_key(name) for name in text_columns}
    first = (options.header_row or 1) - 1
    searched = range(first, options.header_row or HEADER_SEARCH_ROWS)
    position, has_header = 0, False
    widest: _Cells = ()
    for rows in _worksheets(content):
        top = {at: rows[at] for at in searched if at < len(rows)}
        widest = max([widest, *top.values()], key=_filled)
        headers = [at for at, cells in top.items() if keys.intersection(map(column_key, cells))]
        if not headers:
            continue
        has_header = True
        # A title may be the word "Text" too, but it stands alone.
        header = max(headers, key=lambda at: _filled(rows[at]) > 1)
        names = rows[header]
        for number, cells in enumerate(rows[header + 1 :], header + 2):
            if _filled(cells) and (cells != names or _filled(names) == 1):
                yield position, number, names, cells
                position += 1
    if widest and not has_header:
        raise InputError(
            missing_column(filter(None, widest), text_columns[0], "--text-column")
            + " If those are not the columns, pass --header-row."
        )


def _filled(cells: _Cells) -> int:
    return sum(1 for cell in cells if cell.strip())


def _worksheets(content: bytes) -> Iterator[list[_Cells]]:
    import python_calamine as calamine

    try:
        workbook = calamine.CalamineWorkbook.from_filelike(BytesIO(content))
        for sheet in workbook.sheets_metadata:
            is_visible = sheet.visible == calamine.SheetVisibleEnum.Visible
            if is_visible and sheet.typ == calamine.SheetTypeEnum.WorkSheet:
                cells = workbook.get_sheet_by_name(sheet.name, load_merged_cells=False)
                rows = cells.to_python(skip_empty_area=False)
                yield [tuple(map(_as_text, row)) for row in rows]
    except calamine.PasswordError:
        raise InputError("the workbook needs a password. Save it without one.") from None
    except calamine.CalamineError:
        raise CutShortError(DAMAGED) from None


def _as_text(cell: object) -> str:
    return cell if isinstance(cell, str) else cell_text(cell) or ""
