"""The names that the product makes up. They are stored in English, and read in the reader's language."""

from games.translation import Phrase, phrase
from tournaments.formats.registry import FORMATS


def round_name(stage: int, number: int) -> Phrase:
    """For use in a sentence. Each stage counts from 1, so a later one is named too."""
    if stage > 1:
        return phrase("round {number} of stage {stage}", number=number, stage=stage)
    # Translators: with no article, since it also begins headings.
    return phrase("round {number}", number=number)


def stage_name(number: int, format_: str) -> Phrase:
    label = phrase(FORMATS[format_].label) if format_ in FORMATS else format_
    return phrase("Stage {number}: {format}", number=number, format=label)
