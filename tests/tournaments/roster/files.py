import csv
import io
import zipfile
from xml.sax.saxutils import escape

import openpyxl
import xlwt


def workbook(*sheets, hidden=0):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for number, rows in enumerate(sheets):
        sheet = book.create_sheet(f"Sheet{number}")
        sheet.sheet_state = "hidden" if number < hidden else "visible"
        for row in rows:
            sheet.append(row)
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def csv_rows(response):
    return list(csv.reader(io.StringIO(response.content.decode("utf-8-sig"), newline="")))


def sheet_of(response):
    return openpyxl.load_workbook(io.BytesIO(response.content)).active


def old_workbook(*sheets, hidden=0):
    """An xls file, of which the first `hidden` sheets are hidden."""
    book = xlwt.Workbook()
    for number, rows in enumerate(sheets):
        sheet = book.add_sheet(f"Sheet{number}")
        sheet.visibility = int(number < hidden)
        for down, row in enumerate(rows):
            for across, value in enumerate(row):
                sheet.write(down, across, value)
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def open_document(*sheets, hidden=0):
    """An ods file. A row is a list of values, or its own XML."""
    tables = "".join(
        f'<table:table table:name="Sheet{number}" table:style-name="{"off" if number < hidden else "on"}">'
        f"{''.join(row if isinstance(row, str) else ods_row(row) for row in rows)}</table:table>"
        for number, rows in enumerate(sheets)
    )
    styles = "".join(
        f'<style:style style:name="{name}" style:family="table">'
        f'<style:table-properties table:display="{shown}"/></style:style>'
        for name, shown in (("on", "true"), ("off", "false"))
    )
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "style", "table", "text", "manifest")
    )
    return archive(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": f"<manifest:manifest {spaces}/>",
            "content.xml": f"<office:document-content {spaces}>"
            f"<office:automatic-styles>{styles}</office:automatic-styles>"
            f"<office:body><office:spreadsheet>{tables}</office:spreadsheet></office:body>"
            "</office:document-content>",
        }
    )


def ods_row(values, down=1, across=1):
    def cell(value):
        start = f'<table:table-cell table:number-columns-repeated="{across}"'
        if isinstance(value, str):
            return f'{start} office:value-type="string"><text:p>{escape(value)}</text:p></table:table-cell>'
        return (
            f"{start}/>" if value is None else f'{start} office:value-type="float" office:value="{value}"/>'
        )

    cells = "".join(map(cell, values))
    return f'<table:table-row table:number-rows-repeated="{down}">{cells}</table:table-row>'


def strict(data):
    """An xlsx file as Strict Open XML, which has namespaces of its own."""
    old, new = "http://schemas.openxmlformats.org/", "http://purl.oclc.org/ooxml/"
    for space in ("spreadsheetml/2006/main", "officeDocument/2006/relationships"):
        data = edited(data, old + space, new + space.replace("2006/", ""))
    return edited(data, "<workbook ", '<workbook conformance="strict" ')


def parts_of(data):
    with zipfile.ZipFile(io.BytesIO(data)) as packed:
        return {name: packed.read(name).decode() for name in packed.namelist()}


def edited(data, old, new):
    parts = parts_of(data)
    assert any(old in text for text in parts.values())
    return archive({name: text.replace(old, new) for name, text in parts.items()})


def archive(parts):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as packed:
        for name, content in parts.items():
            packed.writestr(name, content)
    return file.getvalue()
