"""Standards, blanks and duplicates among samples."""

import re

import pandas as pd

from gossan.columns.roles import key

_SAYS_KIND = re.compile(
    r"qaqc|^qc|^control|^(?:samp(?:le)?)?(?:type|category)$|^tipo(?:de)?(?:muestra|amostra)?$"
    r"|^typed?echantillon$|^типпробы$"
)
_NAMES_A_STANDARD = re.compile(r"(?:standard|std|crm)(?:id|name|code)")
_STAGE = r"\s*(?:(?:coarse|pulp|field|lab|[cpfl])[ _-]?)?"
_CONTROL = (
    "(?:blanks?|blk|blanco?|branco|std|standards?|crm|oreas|est[aá]ndar|padr[aã]o|certified.*"
    "|стандарт|холостая|бланк)"
)
_COMPOSITE = r"(?:^|[^a-z])comp(?:osit[eo]s?|s)?(?:$|[^a-z])"
_DUPLICATE = r"(?:(?:dup|rep|rpt|check|дубл).{0,12}|\s*[fcp]d\s*)"


def says_sample_type(header: str) -> bool:
    return bool(_SAYS_KIND.search(key(header)))


def marked_as_composites(rows: pd.DataFrame) -> pd.Series:
    """Which rows a sample-type column calls composites."""
    marked = pd.Series(False, rows.index)
    for name in filter(says_sample_type, rows.select_dtypes("str")):
        marked |= rows[name].str.contains(_COMPOSITE, case=False)
    return marked


def controls_and_duplicates(rows: pd.DataFrame) -> tuple[pd.Series, pd.Series]:
    """Which rows are standards or blanks, and which are duplicates."""
    control, duplicate = pd.Series(False, rows.index), pd.Series(False, rows.index)
    for name in rows.select_dtypes("str"):
        if _NAMES_A_STANDARD.fullmatch(key(name)):
            is_control = rows[name].notna()
        elif says_sample_type(name):
            # A plain `Type` may be that of the rock, as in BLK SHALE.
            more = r"[\s_-]*\d*\w?\s*" if key(name) in ("type", "tipo") else r"(?:[\s\d_-].{0,14})?"
            is_control = rows[name].str.fullmatch(_STAGE + _CONTROL + more, case=False)
            duplicate |= rows[name].str.fullmatch(_STAGE + _DUPLICATE, case=False)
        else:
            continue
        # Where most samples are "standard", the word means routine.
        control |= is_control & (is_control.mean() <= 0.5)
    return control, duplicate
