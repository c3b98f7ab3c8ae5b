"""Every declared name: the 17 metrics, their components, and the other rows of a benchmark."""

from readerloop.core.declaration import Declaration
from readerloop.metrics import encoder, fidelity, trust, uplift

SECTIONS = (uplift.SECTION, trust.SECTION, fidelity.SECTION, encoder.SECTION)
DECLARATIONS: dict[str, Declaration] = {
    name: declaration for section in SECTIONS for name, declaration in section.declarations.items()
}
