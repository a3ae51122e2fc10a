"""`gl-depfunc`: a space from the counts that the paper's authors published with their programs."""

from ..datasets.catalogue import download
from .space import SpaceOrigin, SpaceRecipe

NAME = "gl-depfunc"
TITLE = "The authors' counts from the Galician Wikipedia"
NOTE = (
    "gl-depfunc holds only the subject and object counts that touch the words of the paper's "
    "dataset. The paper's whole space is not published, so its results only approximate Table 2."
)
RECIPE = SpaceRecipe(min_lemma=1, min_context=1, weighting="log-likelihood")
FILES = tuple(
    f"dep/citius-gl/{name}.txt" for name in ("dobj_down", "dobj_up", "subj_down", "subj_up")
)


def is_available() -> bool:
    """Return whether the authors' files can be had with no download."""
    return all(download.is_available(download.DEPFUNC, file) for file in FILES)


def origin() -> SpaceOrigin:
    """Return the space's title, credit and caveat."""
    credit = download.credit(download.DEPFUNC)
    makers = credit.makers.partition(" (")[0]
    return SpaceOrigin(TITLE, "gl", f"{makers}, {credit.licence}, {credit.url}", NOTE)
