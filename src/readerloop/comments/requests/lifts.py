"""Signs that words which lift a limit are not meant, or not wholly. Such a lift is only suggested."""

from readerloop.comments.requests.frames import Frames
from readerloop.comments.requests.sentences import Sentence

_TAKES_BACK = Frames("""
    !(not kidding|no joke) ^ (i am|i was|only|) (kidding|joking|jk|j / k|psych|sike|sarcasm|as if|you wish|lies|syke);
    said nobody; / (s|j|jk|sarcasm) ,; , (wait|) (no|not|nope|nah|never|right|sure) (wait|way|) ,;
    (it|they) (isnt|arent) ,; (scratch|ignore|forget) that ,; (on|) second thought*; ^ (wait|never mind|nvm) ,;
    ^ (apparently|supposedly|i guess|i suppose) ; (now|again) (apparently|supposedly|i guess|i suppose|i think)
""")
_IN_PART = Frames("""
    ^ only !(took); (now|again) (only|if|when); but (not|nothing|keep|if|when); , (not|nothing) !(kidding|joking|a);
    except; unless; (as|so) long as; provided; (apart from|other than); in (moderation|small doses); within reason;
    ^ (no|the|) (_|) ones; mostly; sometimes; (sort|kind) of ,; up to a point; until
""")
_SMIRKS = frozenset("🙄🙃😒🤡😏")


def is_in_doubt(sentence: Sentence) -> bool:
    """Whether a lift in it is a question, ironic, taken back or partial."""
    near = [each for each in (sentence, sentence.next, sentence.next and sentence.next.next) if each]
    if sentence.is_question or not _SMIRKS.isdisjoint(sentence.text[sentence.spans[1][0] : near[-1].spans[-1][1] + 8]):
        return True
    return any(_TAKES_BACK.find(each) for each in near) or any(_IN_PART.find(each) for each in near[:2])
