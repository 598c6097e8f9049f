import pyarrow as pa

from lexiscope.core.store import write_table
from lexiscope.sources import cells
from lexiscope.sources.grids import open_grids
from lexiscope.sources.headers import Wanted
from lexiscope.sources.user_table import read_table


def convert(path, output, options):
    table = read_table(open_grids(path, options.sheet), Wanted(["word", "size"], [], options.columns))
    write_table(pa.table({"word": table.filled("word"), "size": cells.numbers(table, "size")}), output)
