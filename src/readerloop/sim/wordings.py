"""The sentences of simulated comments. No method shares them: a comment reader has to understand them as English."""

from typing import NamedTuple


class Pole(NamedTuple):
    """The ways to ask for one end of an axis."""

    things: tuple[str, ...] = ()
    """What there is more of at this end."""
    qualities: tuple[str, ...] = ()
    """What a chapter at this end is."""
    idioms: tuple[str, ...] = ()
    """Whole sentences that ask for this end."""


# For each default axis, its low end and its high end.
POLES = {
    "pace": (
        Pole(
            ("breathing room",),
            ("slow", "leisurely", "unhurried"),
            (
                "Slow down, I can't keep up.",
                "It all went by in a blur.",
                "Let the scenes breathe.",
                "This felt rushed.",
            ),
        ),
        Pole(
            ("momentum", "urgency"),
            ("fast", "brisk", "quick"),
            ("This one dragged.", "Get on with it.", "Pick up the pace.", "It moves like treacle.", "What a slog."),
        ),
    ),
    "action": (
        Pole((), ("peaceful", "calm"), ("I skip the fights by now.", "Not another battle.", "Put the swords away.")),
        Pole(
            ("action", "fighting", "combat", "chases"),
            ("action-packed",),
            ("Somebody throw a punch already.", "When do we get a proper fight?", "I'm itching for a battle."),
        ),
    ),
    "romance": (
        Pole((), ("platonic",), ("Spare me the longing looks.", "I'm not here for the love story.")),
        Pole(
            ("romance", "flirting", "kissing"),
            ("romantic", "lovey-dovey"),
            ("Just let them kiss.", "Where did the love story go?", "Those two need to get together."),
        ),
    ),
    "humor": (
        Pole((), ("serious", "earnest"), ("The jokes undercut every scene.", "Not everything needs a punchline.")),
        Pole(
            ("humor", "jokes", "comedy", "humour"),
            ("funny", "silly", "playful"),
            ("Make me laugh once in a while.", "Would a joke kill anyone?", "It takes itself so seriously."),
        ),
    ),
    "mystery": (
        Pole(
            ("answers",),
            ("straightforward", "predictable"),
            ("Just tell us what is going on.", "I'm tired of being kept guessing."),
        ),
        Pole(
            ("mystery", "secrets", "clues", "intrigue"),
            ("mysterious", "cryptic"),
            ("Keep me guessing.", "I saw it all coming a mile off.", "Give me something to puzzle over."),
        ),
    ),
    "darkness": (
        Pole(
            ("hope", "warmth"),
            ("cosy", "cheerful", "gentle"),
            ("This is getting depressing.", "Give these poor people a break.", "I read to escape misery."),
        ),
        Pole(
            ("darkness", "dread", "tragedy"),
            ("dark", "grim", "bleak", "gritty"),
            ("Stop pulling your punches.", "Make it hurt.", "It's all sunshine and rainbows."),
        ),
    ),
    "dialogue": (
        Pole((), (), ("Do they ever stop talking?", "It's nothing but talking heads.", "They talk and talk.")),
        Pole(
            ("dialogue", "conversation", "talking"),
            ("talky", "chatty"),
            ("Let them talk to each other.", "Hardly anyone says a word.", "I want to hear them speak."),
        ),
    ),
    "description": (
        Pole((), ("sparse", "spare"), ("I don't need every curtain described.", "The prose is turning purple.")),
        Pole(
            ("description", "detail", "scenery", "imagery"),
            ("descriptive", "detailed", "lush"),
            ("I can't picture any of it.", "Show me what the place looks like.", "Paint the scene for me."),
        ),
    ),
}


class Manner(NamedTuple):
    """Templates that ask for an end by a thing or a quality of that end, or by one of the other end."""

    more_thing: tuple[str, ...]
    less_thing: tuple[str, ...]
    more_quality: tuple[str, ...]
    less_quality: tuple[str, ...]


# Mild, plain, strong, put as praise, and put as mockery.
MANNERS = (
    Manner(
        ("A little more {} would be nice.", "Maybe a touch more {}?", "I wouldn't mind slightly more {}."),
        ("Maybe a little less {}.", "You could ease off the {} a bit.", "Slightly too much {} for me."),
        ("It could be a bit more {}.", "Not quite {} enough.", "Perhaps a shade more {} next time."),
        ("A bit too {} for my taste.", "Maybe slightly less {} next time.", "It's a tad too {}."),
    ),
    Manner(
        ("More {}, please.", "There isn't enough {}.", "This needs more {}.", "I miss the {}.", "It's short on {}."),
        ("Less {}, please.", "There's too much {}.", "Cut back on the {}.", "I could do without all the {}."),
        ("I wish it were more {}.", "It isn't {} enough.", "Can you make it more {}?"),
        ("This was too {}.", "Please make it less {}.", "Does it have to be so {}?", "Don't make it so {}."),
    ),
    Manner(
        ("It badly needs a lot more {}.", "Nowhere near enough {}!", "I'm begging you, much more {}."),
        ("Way too much {}.", "I am so sick of the {}.", "Enough with the {} already!", "Far less {}, I beg you."),
        ("It needs to be far more {}.", "Not nearly {} enough!", "Make it much, much more {}."),
        ("Far too {}.", "It's way too {}, I nearly gave up.", "This is unbearably {}."),
    ),
    Manner(
        ("Loved the {}, more of that please.", "Great stuff, and even more {} would be perfect."),
        ("Lovely chapter, and less {} would make it perfect.", "I love it, just go easier on the {}."),
        ("I love it when it's {}, give me more of that.", "Wonderful, make it even more {}."),
        ("Great chapter, just make it less {}.", "Really enjoying this, though it could be less {}."),
    ),
    Manner(
        ("Oh great, yes, more {}, just what I needed.", "Sure, even more {}, why not. /s", "Wow. More {}, please. 🙄"),
        ("Oh sure, even less {}, that'll help.", "Yeah right, less {}, brilliant idea."),
        ("Oh wonderful, make it even more {}, why don't you.", "Thrilling. Even more {} next time, please. /s"),
        ("By all means make it less {}. Genius. 🙄",),
    ),
)
ASKS = (
    "What happened with the {}?",
    "When do we get back to the {}?",
    "I need to know about the {}!",
    "Please don't forget the {}.",
    "Still waiting on the {}.",
    "Will we ever find out about the {}?",
)
OF_LATE = ("the chapters", "the last few chapters", "these updates", "the recent instalments")
SAMENESS = (
    "Honestly, {} all feel the same.",
    "I find {} a bit samey.",
    "I can't tell {} apart.",
    "For me {} are starting to blur together.",
    "I think {} are getting repetitive.",
    "Why do {} all follow one formula?",
    "Could {} have more variety?",
    "Please mix it up, {} are so alike.",
    "It's as if {} came out of one mould.",
    "I like it, but {} keep hitting the same note.",
    "Try something different, {} are stuck in a rut.",
    "Is it me, or have {} become monotonous?",
    "Same old, same old in {}.",
    "Time to shake things up, {} have gone stale.",
)
LURCHING = (
    "Honestly, {} are all over the place.",
    "I get whiplash from {}.",
    "I find {} really uneven.",
    "For me {} lurch from one thing to another.",
    "The tone keeps jumping around in {}.",
    "Why do {} swing about so wildly?",
    "Could {} be more consistent?",
    "Please pick a style and stick to it, {} don't match.",
    "It's as if {} each came from a different book.",
    "I like it, but the shifts between {} are jarring.",
    "Settle down, {} keep chopping and changing.",
    "Is it me, or have {} become erratic?",
    "I never know what I'm getting with {}, and not in a good way.",
    "I wish {} would hold a steady course.",
)
GRUMBLES = (
    "Meh.",
    "Not my favourite chapter.",
    "Hm. We'll see.",
    "Reading this on the bus.",
    "Found a typo near the end.",
    "That was a chapter, I suppose.",
    "My train was too slow today, so I read it twice.",
    "Is there a schedule for updates?",
)
PRAISE = (
    "Loved it!",
    "Thanks for the chapter.",
    "Best one yet.",
    "I read this in one go, in the dark, when I should have been asleep.",
    "Can't wait for the next one.",
    "The balance is just right.",
    "Don't change a thing.",
    "Sent this to my sister.",
)
FRAMES = (
    ("Okay. ", ""),
    ("Just caught up. ", ""),
    ("My two cents: ", ""),
    ("Honest opinion: ", " Just saying."),
    ("Hi! ", " Thanks for writing."),
    ("", " Anyway, see you next week."),
)
FURTHER = " One more thing: "
IN_CONTEXT = "In the {} chapters, "
FOR_A_WHILE = "For the next {} chapters only, "
PLEAS = (
    "Bring {} back!",
    "Please let {} be alive.",
    "I need {} to come back from the dead.",
    "Can you revive {}? I'm not over it.",
    "{} can't be dead. Undo it.",
)
COUNTABLE = {
    "There's too much": "There are too many",
    "There isn't": "There aren't",
    "too much": "too many",
    "a little less": "a few less",
    "A little more": "A few more",
    "much more": "many more",
    "Less {}": "Fewer {}",
    "less {}": "fewer {}",
}
