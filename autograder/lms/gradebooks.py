"""A sheet with an `ID` column, a column for each assignment, and perhaps a row of full marks."""

from autograder.lms.sheet import Sheet
from autograder.spreadsheets import NUMBER, cell, plain


class SheetWithPointsRow(Sheet):
    def titles(self) -> dict[int, str]:
        about_student = ("", *self.key_titles, *self.name_titles)
        return {i: title for i, title in enumerate(self.header) if title not in about_student}

    def maximum(self, column: int) -> float | None:
        """`Points Possible` is a row with no id: anywhere if it says so, or else at the top."""
        others = [cells for cells in self.table.body if not self.keys(cells)]
        labelled = [cells for cells in others if "points possible" in map(plain, cells)]
        translated = [
            cells
            for cells in self.table.body[:2]
            if cells in others and NUMBER.fullmatch(cell(cells, column))
        ]
        return self.one_number({cell(cells, column) for cells in labelled or translated})
