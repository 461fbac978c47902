"""read.py READER: answers PythonReader's requests with delta-rs or Polars, a line of JSON each.

A value travels as [kind, text], so that no digit is lost on the way.
"""
import json
import re
import sys
from decimal import Decimal

import polars as pl
import pyarrow as pa
from deltalake import DeltaTable, QueryBuilder

# The kind, how to tell it, its Arrow type, and the value of its text.
KINDS = [
    ("integer", pa.types.is_integer, pa.int64(), int),
    ("double", pa.types.is_float64, pa.float64(), float),
    ("decimal", pa.types.is_decimal, pa.decimal128(38, 12), Decimal),
    ("time", lambda t: pa.types.is_timestamp(t) and t.tz, pa.timestamp("us", "UTC"), int),
    ("date", pa.types.is_date32, pa.date32(), int),
    ("boolean", pa.types.is_boolean, pa.bool_(), json.loads),
    ("text", lambda t: "string" in str(t), pa.string(), str),
    ("binary", lambda t: "binary" in str(t), pa.binary(), bytes.fromhex),
]


def scalar(kind, text):
    _, _, arrow_type, parse = next(each for each in KINDS if each[0] == kind)
    return pa.scalar(parse(text), arrow_type)


def values(column):
    kind, _, arrow_type, _ = next(each for each in KINDS if each[1](column.type))
    column = column.cast(arrow_type)
    if kind in ("time", "date"):
        # Python's own dates end with the year 9999.
        column = column.cast(pa.int64() if kind == "time" else pa.int32())
    write = {"binary": bytes.hex, "double": json.dumps}.get(kind, str)
    return [None if value is None else [kind, write(value)] for value in column.to_pylist()]


def sql_literal(kind, text):
    return {
        "time": f"arrow_cast({text}, 'Timestamp(Microsecond, Some(\"UTC\"))')",
        "date": f"arrow_cast(CAST({text} AS INT), 'Date32')",
        "double": f"CAST('{text}' AS DOUBLE)",
        "decimal": f"CAST('{text}' AS DECIMAL(38, 12))",
        "text": f"'{text}'",
        "binary": f"X'{text}'",
    }.get(kind, text)


class Lake:
    """The tables and views in the statements that `voltlake register` prints for DuckDB."""

    def __init__(self, statements):
        self.tables, self.views = {}, {}
        for statement in statements[1:]:
            name, query = re.fullmatch(
                r'CREATE OR REPLACE VIEW "(\w+)" AS\s(.*)', statement.replace('"voltdb".', ""), re.S
            ).groups()
            if scan := re.fullmatch(r"SELECT \* FROM delta_scan\('(.*)'\)", query):
                self.tables[name] = scan[1].replace("''", "'")
            else:
                self.views[name] = re.sub(r"epoch_us\((\w+)\)", r"CAST(\1 AS BIGINT)", query)

    def used_by(self, name):
        return {
            table: path
            for table, path in self.tables.items()
            if table == name or f'"{table}"' in self.views.get(name, "")
        }

    def query_builder(self, name, where):
        builder = QueryBuilder()
        for table, path in self.used_by(name).items():
            builder.register(table, DeltaTable(path))
        query = self.views.get(name, f"SELECT * FROM {name}")
        if where:
            query += f" WHERE {where[0]} = {sql_literal(*where[1:])}"
        return pa.table(builder.execute(query).read_all())

    def to_pyarrow_table(self, name, where):
        if name in self.views:
            raise NotImplementedError("it runs no SQL")
        filters = where and [(where[0], "=", scalar(*where[1:]).as_py())]
        return DeltaTable(self.tables[name]).to_pyarrow_table(filters=filters)

    def polars(self, name, where):
        frames = {table: pl.scan_delta(path) for table, path in self.used_by(name).items()}
        frame = frames[name] if name in frames else pl.SQLContext(frames).execute(self.views[name])
        if where:
            frame = frame.filter(pl.col(where[0]) == scalar(*where[1:]).as_py())
        return frame.collect().to_arrow()


def main():
    read = getattr(Lake(json.loads(sys.stdin.readline())), sys.argv[1])
    for line in sys.stdin:
        name, *where = json.loads(line)
        try:
            table = read(name, where or None)
            rows = zip(*map(values, table.columns))
            answer = {"rows": [dict(zip(table.column_names, row)) for row in rows]}
        except (Exception, pl.exceptions.PanicException) as refusal:
            answer = {"error": f"{type(refusal).__name__}: {refusal}"}
        print(json.dumps(answer), flush=True)


main()
