# mypy: ignore-errors
"""Writes the workbooks and MAT files of this folder with other people's libraries.

Needs XlsxWriter, openpyxl, hdf5storage and h5py.
"""
import datetime
import pathlib

import h5py
import hdf5storage
import numpy
import openpyxl
import xlsxwriter

HERE = pathlib.Path(__file__).parent


def report(name, options):
    with xlsxwriter.Workbook(HERE / name, options) as book:
        def style(code):
            return book.add_format({"num_format": code})

        book.add_worksheet("Notes").write_column("A1", ["Made up", "for tests"])
        sheet = book.add_worksheet("Plots")
        sheet.merge_range("B1:I1", "Harvest, 2024")
        sheet.write_row("B3", ["site", "sown", "mass\n(kg)", "share", "code", "twice", "wet", "y"])
        sheet.merge_range("B4:B5", "north")
        sheet.write_rich_string("B6", "so", book.add_format({"bold": True}), "uth")
        sheet.write_datetime("C4", datetime.date(2024, 1, 31), style(14))
        sheet.write_datetime("C5", datetime.datetime(2024, 2, 1, 18), style('d "of" mmm hh:mm'))
        sheet.write_column("D4", [1.234, 100000, -0.5], style('#,##0.0 "days";[Red]-0.0'))
        sheet.write_column("E4", [0.07, 0.125, 1], style("0%"))
        sheet.write_column("F4", [1067, 80331, 1067], style("00000"))
        sheet.write_formula("G4", "=2*D4", None, 2.468)
        sheet.write_formula("G5", "=1/0", None, "#DIV/0!")
        sheet.write_formula("G6", "=2*D6", None, -1)
        sheet.write_column("H4", [True, False, True])
        sheet.write_column("I4", ["a, b", "é"])
        sheet.write_formula("I6", "=I5", None, "é")
        sheet.merge_range("B8:I8", "Source: the farm")
        other = book.add_worksheet("Other")
        other.write_row("A1", ["x", "y"])
        other.write_row("A2", ["1,500", "p"])


def uncalculated():
    book = openpyxl.Workbook(iso_dates=True)
    for row in (["x", "twice", "day", "y"], [1, "=2*A2", datetime.date(2024, 1, 31), "p"]):
        book.active.append(row)
    book.save(HERE / "uncalculated.xlsx")


def python_mat_files():
    x = numpy.array([[0.5, 1], [2, 3], [4, 5]])
    y = numpy.array([[1], [2], [1]])
    for name, variables in (("plain", {"X": x, "Y": y, "note": "text"}), ("struct", {"data": {"norm": x}})):
        hdf5storage.savemat(str(HERE / f"hdf5storage_{name}.mat"), variables, truncate_existing=True,
                            store_python_metadata=False)
    with h5py.File(HERE / "hdf5storage_plain.mat", "a") as file:
        file["table"] = numpy.array([[0xDD000000, 2, 1, 1, 1, 1]], numpy.uint32)
        file["table"].attrs.update(MATLAB_class=numpy.bytes_("table"), MATLAB_object_decode=3)


report("report.xlsx", {})
report("report_1904.xlsx", {"date_1904": True})
uncalculated()
python_mat_files()
