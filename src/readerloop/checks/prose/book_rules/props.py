"""The things that a story follows from scene to scene."""

from readerloop.checks.prose.lexicon import words

MAKES = words("""Volvo Saab Ford Toyota Honda Nissan Mazda Subaru Audi BMW Mercedes Volkswagen Fiat Renault Peugeot
    Citroën Skoda Vauxhall Jaguar Bentley Porsche Chevrolet Chevy Buick Cadillac Dodge Jeep Lexus Hyundai Kia Tesla
    Corolla Civic Camry Mustang Prius""")
VEHICLES = words(
    "car van truck pickup lorry sedan hatchback bicycle bike motorbike motorcycle scooter boat dinghy ship"
)
KEEPSAKES = words("""ring locket necklace pendant bracelet brooch amulet medal medallion watch key compass knife dagger
    sword pistol revolver gun rifle lighter flask cane staff crown violin fiddle guitar camera phone laptop suitcase
    briefcase satchel backpack rucksack handbag bag purse wallet umbrella box chest urn vase teapot mug lantern doll
    notebook diary journal envelope ribbon scarf shawl cloak coat raincoat jacket hat cap helmet mask horse mare
    stallion gelding pony piano spectacles teacup cup bowl jug mirror clock book bible sextant telescope radio
    torch axe bow spear shield quilt blanket gloves boots earrings tin trunk case pen pipe dog cat""")
PAPERS = words(
    "letter note map photograph photo manuscript telegram ticket passport ledger deed contract postcard painting"
)
SECOND = rf"a second|second(?! (?:{'|'.join(sorted(PAPERS))})\b)"
"""A pattern for "second" where it may bring in something new, as "the second letter" does not."""
