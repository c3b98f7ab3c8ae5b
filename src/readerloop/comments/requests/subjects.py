"""Lists of the things that readers speak of, which several kinds of wish consult."""

from readerloop.comments.requests.frames import any_of, words_of

SENSITIVE = words_of("""
    rape~ rapist* noncon non dubcon consensual sa assault* molest~ molestation sexual sexualised sexualized sex smut
    lemon* nsfw porn explicit erotica nudity lewd ecchi fanservice incest stepcest pedo pedophilia paedophilia loli*
    underage minor* grooming harem* ntr netorare netori cuck~ cuckold~ cheating infidelity adultery affair* polygamy
    poly polyamory threesome* triangle* yaoi yuri bl mpreg omegaverse bdsm kink* fetish* bestiality necrophilia
    pregnancy* pregnant childbirth miscarriage* stillbirth abortion* infertility baby* infant* child children kid*
    suicide* suicidal harm~ cutting overdose* anorexia bulimia disorder* dieting depression abuse~ abusive bullying
    torture~ gore gory graphic mutilation dismemberment amputation* decapitation* cannibalism blood violence cruelty
    death* dying murder* killing genocide massacre* slavery slave* trafficking kidnapping* abduction* stalking
    racism racist sexism sexist misogyny homophobia transphobia ableism slur* swearing swear profanity cursing cussing
    drug* alcohol alcoholism drinking smoking addiction gambling cancer illness* disease* dementia plague* pandemic*
    hospital* surgery needle* vomit~ puke~ spider* snake* rat* insect* bug* maggot* worm* parasite* centipede* wasp*
    cockroach* clown* doll* shark* drowning suffocation choking burning animal* dog* cat* pet* puppy* kitten* horse*
    religion religious preaching amnesia brainwashing mind possession genderbend~ bender bashing horror zombie*
    vampire* werewolf werewolves ghost* demon* gun* shooting* terrorism war divorce funeral* grief nightmare* eye
    injury* wound* corpse* chemo starvation starving hanging execution* fire* crash* bee* ant* leech* frog* teeth
    multiverse travel reincarnation prophecy* emoji* dash* instalove insta miscommunication misunderstanding*
""")
"""Words of the things that readers most often rule out. Any other can be a limit too, if it is plainly worded."""

TOPICS = words_of("""
    politic* political worldbuilding world lore history backstory* background flashback* training cultivation crafting
    magic system* stat* status skill* level~ leveling levelling grinding progression dungeon* tournament* academy school
    economy economics trade trading business kingdom building farming cooking alchemy smithing exploration adventure*
    side subplot* arc* interlude* interaction* relationship* friendship* family bonding development drama angst fluff
    exposition infodump~ dump~ monologue* introspection philosophy science math* technology tech strategy tactic*
    military sport* music song* poetry poem* dream* heist* quest* villain* character* cast monster* dragon* loot scene*
    storyline* plotline* explanation* sailing travelling traveling shopping auction* slapping life negotiation*
    diplomacy table* screen* sheet* class* lesson* lecture* research runes enchanting guild* sect* management court
    exam*
""")
"""Words of the strands and subject matter of stories, which a reader can want more or less of."""

FORM_WORDS = words_of("cliffhanger* recap* pov*")

CRAFT = words_of("""
    plot* development depth substance point sense logic personality emotion* originality editing structure ending
    closure resolution direction purpose consequence* stake* explanation* growth chemistry flow character* suspense
    typo* error* mistake* grammar hole* filler padding progress tension surprise*
""")
"""What a story is blamed or praised for lacking: "no depth" rules nothing out."""

NOT_CONTENT = words_of("""
    word* worry* problem* clue idea* way wonder doubt* thanks offense offence pressure rush hurry joke kidding cap lie*
    shame regret* complaint* note* matter need reason* longer sooner less chapter* time* sleep hate disrespect judgment
    big biggie prob luck hope chance choice mercy kudos star* review* story book novel fic writing work reading read
    good great bad better best wrong real right sure fair fun sir maam man dear god lord wait sorry yes no nope same
    thing* stuff one people reader* author* day* week* month* year* money effort interest hesitation question* answer
    break* rest care ending end page* rating pun intended shit fuck crap hell cliff context difference excuse* sign
    feeling* tear* thought* expectation* issue* promise* stress hard harm detail* information info example* option* #
    trope* shade cuteness feels instruction* setting coffee homework left space power blurb usual expected necessary
    likely interesting important than
""") - {"harm", "joke", "hope"}
"""Nouns of idioms and of small talk: "no worries", "more chapters"."""

ROLES = """
    mc hero* heroine lead ml fl villain* villainess antagonist* narrator king queen prince princess emperor empress
    duke duchess lord lady knight* captain general mentor master teacher father mother dad mom mum parents brother*
    sister* sibling* twin* son daughter uncle aunt grandpa grandma wife husband girlfriend boyfriend fiance fiancee ex
    friend* rival* companion* sidekick maid butler guard* girl* boy* guy* woman man kid elf witch wizard mage priest
    priestess healer thief assassin merchant blacksmith goddess saintess alpha mate luna ceo boss doctor detective
    character* party crew team gang family enemy* bully* cousin dragon cat dog wolf
"""
ROLE_WORDS = words_of(ROLES)
PERSON = f"(@|mc|ml|fl|(the|this|that|his|her|their|our|your|these|those) (_|) {any_of(ROLES)})"
"""A frame for someone in the story who is not just "he" or "she"."""
