"""A notice's adjustments, tried on the run's tariff before a person accepts them."""

from qd_notices.notice import Adjustment, Notice
from qd_runtime.runs import Run
from qd_runtime.store import Store
from qd_runtime.tariffs import tariff_at


async def checked_adjustments(store: Store, run: Run, restated: str, notice: str = "") -> list[Adjustment]:
    """The restated ones, or else the notice's own. Raises BadInput where the tariff cannot take them."""
    from qd_notices.adjustments import propose_adjustments
    from qd_notices.fees import check_notice

    meant = [known for known in run.notices if notice and known.id.startswith(notice)]
    adjustments = [adjustment for known in meant[:1] for adjustment in known.adjustments]
    if restated or not notice:
        adjustments = propose_adjustments(restated, near=run.effective or run.submitted_on)
    others = [known for known in run.notices if known not in meant] if notice else []
    if tariff := await tariff_at(store, run.round.reading, others):
        check_notice(tariff, Notice(id="typed", anchor="", media_type="", adjustments=adjustments))
    return adjustments
