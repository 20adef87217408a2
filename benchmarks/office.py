"""What must be in a store before the work that is timed."""

import csv
import io
import os
import tempfile
from contextlib import contextmanager

from quotedispatch import Account


@contextmanager
def scratch_home():
    """An empty store. The caller's own store, gateway and models take no part."""
    for name in [name for name in os.environ if name.startswith("QUOTEDISPATCH_")]:
        del os.environ[name]
    with tempfile.TemporaryDirectory(prefix="quotedispatch-bench-") as folder:
        os.environ["QUOTEDISPATCH_HOME"] = folder
        yield


def account_named(name):
    return Account(warehouse=name, express_type="E", site="S")


def options_of(account):
    return ["--warehouse", account.warehouse, "--express-type", account.express_type, "--site", account.site]


def converged(dispatch, sheet, **options):
    result = dispatch.run(sheet, **options)
    assert result.status == "converged", result.questions or result.reason
    return result


def promoted(dispatch, sheet, account):
    run = dispatch.run(sheet, account=account).run_id
    dispatch.promote(run, by="benchmark")
    return run


def reused(dispatch, sheet, account):
    assert converged(dispatch, sheet, account=account).reused


def parcels_and_tariff(dispatch, inputs, run, count):
    """The two files that a join needs. The parcels spell each destination as the tariff does."""
    tariff = inputs.folder / "tariff.csv"
    tariff.write_bytes(dispatch.export(run, "csv"))
    return inputs.parcels(count, sorted(set(column(tariff.read_bytes(), "destination")))), tariff


def column(table, header):
    return [row[header] for row in csv.DictReader(io.StringIO(table.decode("utf-8-sig")))]
