"""The English words that the rules know, all in lower case."""

from readerloop.story.vocabulary import KINSHIP


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _classes(**members: str) -> dict[str, frozenset[str]]:
    """Each word to all the classes that it is in. Two words agree if they share a class."""
    every = {word for text in members.values() for word in text.split()}
    return {word: frozenset(name for name, text in members.items() if word in text.split()) for word in every}


_MALE = """man boy gentleman lad guy fellow male father dad papa son brother husband uncle nephew grandfather grandpa
    grandson widower boyfriend fiancé king prince lord duke baron count master mr sir baronet monk he him his himself"""
_FEMALE = """woman girl lady lass female mother mom mum mama daughter sister wife aunt niece grandmother grandma maid
    granddaughter widow girlfriend fiancée queen princess duchess baroness countess mistress mrs ms miss madam madame
    dame nun waitress actress she her hers herself"""
SEX = dict.fromkeys(_MALE.split(), "male") | dict.fromkeys(_FEMALE.split(), "female")

TITLES = words("""mr mrs ms miss dr doctor sir lady lord dame madam madame captain capt professor prof king queen prince
    princess duke duchess count countess baron master mistress uncle aunt father mother brother sister cousin grandma
    grandpa inspector detective officer sergeant lieutenant colonel general major admiral commander reverend judge
    mayor agent nurse squire old young little poor""")

RANKS = words("""king queen prince princess duke duchess baron captain lieutenant colonel general major admiral sergeant
    commander""")
"""Titles that tell two people of one name apart."""

KIN = {word: word for word in KINSHIP} | {
    **dict.fromkeys(("mom", "mum", "mama"), "mother"),
    **dict.fromkeys(("dad", "papa"), "father"),
    **{"grandma": "grandmother", "grandpa": "grandfather"},
}
ROMANCES = words("girlfriend boyfriend fiancé fiancée fiance fiancee lover ex-girlfriend ex-boyfriend")
FORMER_SPOUSES = words("ex-husband ex-wife")
BONDS = (ROMANCES | FORMER_SPOUSES) | words("""friend neighbour neighbor classmate roommate flatmate colleague coworker
    co-worker boss mother-in-law father-in-law sister-in-law brother-in-law son-in-law daughter-in-law""")
"""Ties that nobody would use to introduce a parent, a child or a sibling."""
ELDER = "elder"
"""The key of a relation that says which of two siblings is the older."""

JOBS = _classes(
    medicine="doctor physician surgeon medic practitioner healer pediatrician cardiologist psychiatrist",
    nursing="nurse midwife medic healer paramedic practitioner",
    mind="psychiatrist psychologist therapist counselor counsellor",
    teeth="dentist doctor",
    animals="vet veterinarian doctor",
    drugs="pharmacist chemist apothecary",
    law="lawyer solicitor barrister attorney judge magistrate prosecutor",
    police="detective inspector policeman policewoman constable sheriff cop officer investigator",
    fire="firefighter fireman",
    school="teacher schoolmaster schoolteacher schoolmistress professor tutor governess lecturer principal",
    science="""scientist naturalist botanist chemist inventor engineer professor physicist biologist researcher
        astronomer archaeologist historian lecturer""",
    sea="sailor fisherman captain pirate officer",
    army="soldier captain knight guard pilot officer",
    house="butler housekeeper maid servant cook governess nanny janitor",
    kitchen="cook chef baker dishwasher",
    meat="butcher",
    serving="waiter waitress innkeeper bartender barista barmaid dishwasher",
    land="farmer shepherd gardener hunter rancher",
    metal="blacksmith mechanic engineer plumber electrician welder machinist",
    building="carpenter builder architect mason engineer",
    cloth="tailor seamstress dressmaker designer weaver",
    mine="miner",
    computers="programmer developer engineer designer",
    desk="clerk accountant banker teller secretary registrar bookkeeper receptionist",
    books="librarian archivist bookseller clerk",
    trade="merchant shopkeeper banker innkeeper salesman saleswoman cashier grocer florist bookseller baker butcher",
    letters="writer journalist reporter novelist poet editor author",
    art="artist painter sculptor photographer designer",
    stage="artist musician singer actor actress dancer violinist pianist",
    church="priest vicar monk nun pastor",
)
OPPOSITES = {
    "stature": _classes(tall="tall lanky towering", short="short petite diminutive"),
    "build": _classes(
        thin="thin slim slender skinny lean scrawny wiry lanky",
        heavy="fat stout plump overweight portly obese chubby heavyset corpulent burly stocky",
    ),
    "manner": _classes(
        shy="shy timid introverted reserved withdrawn bashful reclusive taciturn",
        outgoing="outgoing extroverted gregarious sociable talkative bubbly chatty",
    ),
    "nature": _classes(
        kind="kind kindly kind-hearted kindhearted caring compassionate gentle",
        cruel="cruel heartless callous vicious mean-spirited cold-hearted",
    ),
    "means": _classes(rich="rich wealthy affluent", poor="penniless destitute impoverished"),
}
"""Qualities of a person, each with two sides that nobody has at once."""
REGIONS = words("""america states canada mexico brazil argentina england britain scotland wales ireland france spain
    portugal italy germany austria poland russia sweden norway denmark greece turkey egypt nigeria kenya india pakistan
    china japan korea vietnam australia europe africa asia california texas florida ohio georgia virginia carolina
    illinois michigan oregon maine kansas iowa montana colorado alabama massachusetts pennsylvania yorkshire devon""")
"""Places so large that a town with another name may lie in them."""
BEASTS = words("dragon dog cat horse wolf fox")
SPECIES = BEASTS | words("human elf dwarf orc goblin troll vampire werewolf android robot")
PEOPLE = frozenset([*SEX, *KIN, *BONDS, *JOBS]) | words("""stranger child baby kid person figure someone somebody
    visitor guest companion boss driver student teenager youth newcomer rider other prisoner victim client owner
    teen toddler soul creature brunette redhead businessman businesswoman""")

COLOURS = {
    "eyes": _classes(
        blue="blue azure sapphire cerulean cobalt turquoise teal indigo",
        green="green emerald jade hazel turquoise teal olive",
        grey="grey gray silver slate",
        brown="brown hazel chestnut chocolate dark amber",
        black="black dark ebony onyx obsidian",
        amber="amber gold golden yellow hazel",
        violet="violet purple indigo",
        red="red crimson scarlet",
    ),
    "hair": _classes(
        black="black raven ebony dark",
        brown="brown chestnut brunette dark auburn mousy chocolate hazel honey caramel mahogany",
        red="red ginger auburn copper coppery crimson scarlet russet orange",
        blond="blond blonde golden gold fair flaxen yellow sandy platinum straw wheat honey",
        grey="grey gray silver silvery white grizzled platinum",
        blue="blue",
        green="green",
        pink="pink purple",
    ),
}

IRREGULAR = words("""ate awoke beat began bent bit blew bore bought broke brought burst came caught chose clung crept
    cut dealt drank drew drove dug fed felt flew flung fought found gave got heard held hid hit kept knelt laid leant
    leapt led lent let lit made met paid put ran rang read rode rose sang sank sat saw said sent set shook shone shot
    shut slept slid slung sold sought spat sped spoke sprang spread spun stole stood strode struck swam swept swore
    swung threw thrust told took tore understood went wept withdrew woke won wore wound wrung arose""")
STILL = words("""died dies perished perishes lived loved loves liked hated used believed owned wanted wished seemed
    seems appeared deserved mattered remained remains rested rests lies existed belonged belongs haunted haunts
    founded named drowned drowns murdered buried vanished disappeared included mentioned meant means needed preferred
    intended bequeathed was is has does as his its this thus us less plus always perhaps sometimes towards unless
    besides indeed dead red hundred lacked feared trusted sacrificed rotted destroyed married weighs weighed
    lives succumbed survived outlived predeceased owed knows""")
"""Words that look like verbs of action after a name, but that may be said of the dead."""

SPEECH = words("""said says asked asks replied replies cried cries answered answers whispered whispers shouted shouts
    called muttered murmured remarked exclaimed added snapped growled laughed sighed observed continued demanded""")
GESTURES = words("""nodded nods shrugged shrugs smiled smiles grinned grins frowned frowns winked scowled glanced knelt
    chuckled blinked hesitated wept blushed yawned swore stared looked listened wondered thought knew""")
"""What only a person does."""
PREPOSITIONS = words("""of to for with without about at on in into from by like than near beside behind over under
    toward towards upon against across through past around among between beyond beneath above below inside outside""")
FUNCTION = PREPOSITIONS | words("""the a an and but or nor so yet as if then than when while where why how what who
    whom whose which that this these those there here it its they them their we us our you your i me my he him his she
    her is was are were be been am has had have do does did not no yes now once after before since until though
    although because all some any each every both either neither one two three many much most more few several such
    another nothing something everything anything nobody everyone everybody none only even still just again also
    perhaps maybe never always often sometimes soon later today tonight tomorrow yesterday meanwhile however instead
    together next last first up down out off back far long well oh let would could should can might must shall despite
    during whatever whenever somewhere somehow half along almost already afterwards thus too very""")
FOREIGN = words("""le la les un une des du de et est il elle ils elles je tu nous vous ne pas que qui dans sur avec au
    aux sa ses se ce cette mais dit avait sont el los las una y en del por con es su para pero lo der das und ist nicht
    ein eine einen er sie ich mit zu auf dem sich che di gli della non si uma os com ele ela em het een hij zij niet
    och att det og ikke jeg hon nie jest na ja oli ei bir ve yang dengan tidak""")
"""Very common words of other languages in Latin letters, none of them common in English."""
WORD_NAMES = words("""rose grey gray brown black white green amber ruby violet scarlet lily ivy holly daisy hazel olive
    heather iris jasmine willow rowan ash reed hope faith grace joy mercy patience dawn summer autumn winter april may
    june frost snow rain storm stone wood river brook sky pearl jade crystal ginger cherry silver gold bell""")
"""Names that are ordinary words too, so that a capital at the start of a sentence proves nothing."""
NOT_NAMES = FUNCTION | words("""rain wind snow light sunlight moonlight firelight lamplight candlelight night morning
    evening dawn dusk silence fear panic anger grief pain blood sweat water smoke fire dust time tears thunder relief
    life death love people god heaven christmas monday tuesday wednesday thursday friday saturday sunday january
    february march july september october november december chapter years days hours eyes hair tall small cold black
    brown blue green grey gray red dark pale blond blonde golden born english french
    being twice hunger thirst sleep shame guilt dread doubt terror horror rage exhaustion nausea heat steam fog mist ice
    darkness daylight thunder lightning laughter music conversation traffic memory instinct habit nobody okay yeah""")
