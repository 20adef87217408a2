"""All the operations, on one store, file store and bus."""

from qd_operations.accounts import AccountOperations
from qd_operations.bills import BillOperations
from qd_operations.rules import RuleOperations
from qd_operations.runs import RunOperations


class Operations(RunOperations, BillOperations, AccountOperations, RuleOperations):
    pass
