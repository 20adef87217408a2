"""All the operations, on one store, file store and bus."""

from qd_operations.account_settings import SettingOperations
from qd_operations.accounts import AccountOperations
from qd_operations.bills import BillOperations
from qd_operations.costs import CostOperations
from qd_operations.decisions import DecisionOperations
from qd_operations.exports import ExportOperations
from qd_operations.parcel_lists import ParcelListOperations
from qd_operations.prices import PriceOperations
from qd_operations.products import ProductOperations
from qd_operations.rechecks import RecheckOperations
from qd_operations.rules import RuleOperations
from qd_operations.runs import RunOperations
from qd_operations.sheets import SheetOperations
from qd_operations.timelines import TimelineOperations
from qd_operations.wordings import WordingOperations


class Operations(
    RunOperations,
    ProductOperations,
    DecisionOperations,
    SheetOperations,
    BillOperations,
    CostOperations,
    AccountOperations,
    TimelineOperations,
    WordingOperations,
    RecheckOperations,
    RuleOperations,
    SettingOperations,
    PriceOperations,
    ParcelListOperations,
    ExportOperations,
):
    pass
