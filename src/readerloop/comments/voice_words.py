"""The words that show who speaks and of what, by their role in `voice`. They are written as in `axis_words`."""

ROLES = {
    "D": """story, stories, chapter*, chap*, chappie*, ch, book*, novel, fic, fanfic, serial, series, arc*, tale,
        episode*, instal(l|)ment*, volume, writing, narrative, storyline*, storytelling, plotline*, ending, middle,
        half, page*, scene*, part*, section*, passage*, sequence*, subplot*, bits, tone, mood, style, things,
        everything, text, manuscript, vibe*, climax, finale, resolution, reveal, events, stuff, thing""",
    "G": """update*, updated, updating, upload*, uploaded, uploading, post(s|ed|ing|), releas(e|es|ed|ing), schedule,
        hiatus, publish(ed|ing|), translat(e|ion|ions|or|ing), sequel, patreon, health, burn out, burnout,
        (write|writing|type) (more|soon), (with|for) next (one|chapter|book|part), well (wait|be here), get well""",
    "X": """app, site, website, server, wifi, internet, phone, screen, font, audio, audiobook, load(s|ing), delivery,
        life, job, exam*, school, homework, commute, comment*, review*, reply, lunch, bedtime, binged, today, irl""",
    "Y": "you, u, youre, youve, youd, ur, author*, authornim, writer",
    "s": "they, theyre, theyd, theyve, characters, everyone, everybody",
    "S": """shed, hed, mc, protagonist, hero, heroine, villain, guy, man, woman, boy, girl, king, queen, prince,
        princess, ppl, people, reviewers, others""",
    "V": """say(s|ing|), said, think(s|ing|), thought, call(s|ed|ing), claim(s|ed|ing), complain(ing|ed|s|), told,
        tell you, warned, cried, shout(s|ed), yell(s|ed), scream(s|ed), whisper(s|ed), insist(s|ed), demanding,
        whining""",
    "q": """wanted, needed, wished, hoped, asked for, requested, craved, deserved, (came|come) (here|) for,
        expect(ed|ing), looking for, (might|could) have been""",
    "1": "write, use, try, make, bring, give, go for, consider, let, show, put, throw",
    "v": "moves, moving, moved, going, goes, went, happening, happens, runs, comes, arrive*, making, finds",
    "0": """at first, initially, used to, (at|in) (beginning|start), start(s|ed|) (off|out|), began, usually, normally,
        feared, afraid, worried, sorry (for|about), forgive""",
    "J": """in, for, from, at, about, between, by, as, into, through, during, after, before, around, towards, toward,
        to, on, with, of, next, each, every, once, soon, sometimes, often, recently, throughout, per, out, off, back,
        side, somehow, somebody, someone, badly, too bad, babe, maam, sir, any more, one, two, three, few, many, how,
        why, what, whole, last, first, past, both, most, way, something, anything, thanks, thank you, well, oh, ah, wow,
        omg, ngl, lmao, haha, yeah, yes, yet, hey, hi, um, hmm, bro, dude, smh, idk, imho, lowkey, sadly, unfortunately,
        not gonna lie, to be (honest|fair), in my opinion, no offen(c|s)e""",
}

EVERYDAY = """sword*, chase*, danger, conflict, raid*, attacks, shooting, stabbing, clash, spar*, punch(es|ing), quiet,
    physical, adventure, plot, progress, speed, calm, tight, quick, quickly, slowly, hastily, abruptly, rapidly, rush,
    rushing, rushes, crawl(s|ed|ing|), stall*, lag*, out of breath, hectic, frantic, hurried, slow burn, slowburn,
    feelings, crush, dates, relationship, kiss, passion, affection, longing, sparks, sex, fun, laugh, joke, dry, silly,
    secret, clue, hints, questions, guess, answers, obvious, obscure, suspense, death, blood, pain, killing*, sadness,
    grief, suffering, abuse, agony, sorrow, heartbreak, edge, hope, joy, happiness, warmth, cheer, sunshine,
    consequences, happy ending, happy, light, bright, safe, soft, warm, sweet, gentle, heavy, intense, sad, cruel,
    harsh, nasty, savage, bloody, wholesome, talk*, talked, speak, speaking, speech, chat, arguments, arguing, debate,
    silence, setting*, background, colo(u|)r, smells, sights, detail, paragraphs, prose, plain, spare, bare, lean,
    purple, dense, hilarious, kicking, blows, pursuit, boyfriend, girlfriend, sweetheart, a date, attraction, smitten,
    clown, comedian, jester, suspects, teasing, daylight, sweetness, gossip, lectures, weather, curtains, furniture,
    outfits, colo(u|)rs, glacier*, sincere, devastating, compress, setup, sprint, sprinting, discuss(ing|),
    negotiating"""
"""Words of an axis that are as often about something else. Only a plain "more", "less" or "too" makes a wish of one."""

CHEERS = """hurry, move it, chop chop, take your time, (took|taking) your time, rambling, take a (breath|breather),
    catch (my|our|their|a) breath, hold your horses, not so fast, easy tiger, steady on, linger, press on, go forward,
    (just|now) kiss, kiss already, (just|to) confess, (confess|confession) already, ask(s|ed|) (her|him) out,
    get a room, to keep going, twist knife, shut up, just tell (me|us), spill (it|beans|already), come clean,
    just say it, hurt (me|us), make (it|them|us) (hurt|suffer), have (some|) mercy,
    let (them|someone|somebody|her|him) be happy, be serious, making (me|us) (laugh|giggle|snort|cackle|grin|wheeze),
    (gave|giving|gives) me nightmares, (head is|heads) spinning, whiplash, whirlwind, speedrun*, plot armo(u|)r,
    (fell|falling|fall) asleep, (guessed|figured out) (killer|twist|ending|culprit), too soon"""
"""What readers mostly shout at a character, say of the wait for a chapter, or mean as praise."""

MOVING = """sweet, sad, intense, soft, wholesome, hilarious, cruel, happy, feelings, questions, answers, suspense, pain,
    heartbreak, fun, slow burn, slowburn"""
"""Readers who say "too sweet" or "I need answers" are mostly enjoying themselves."""

MOODS = """grim, bleak, depressing, gloomy, gory, gruesome, morbid, miserable, dreary, disturbing, hopeless, grisly,
    nihilistic, oppressive, upsetting, sadistic, dismal, cryptic"""
"""Faults that a story may well intend: "that was grim" asks for nothing."""
