"""Lists of the things that readers speak of, which several kinds of wish consult."""

from readerloop.comments.requests.frames import any_of, words_of

GRAVE = words_of("""
    rape~ rapist* noncon dubcon consensual assault* molest~ molestation sexual sexualised sexualized sex smut lemon*
    nsfw porn erotica nudity lewd ecchi fanservice incest stepcest pedo pedophilia paedophilia loli* underage grooming
    harem* ntr netorare netori cuck~ cuckold~ cheating infidelity adultery polygamy poly polyamory threesome* triangle*
    yaoi yuri bl mpreg omegaverse bdsm kink* fetish* bestiality necrophilia pregnancy* pregnant childbirth miscarriage*
    stillbirth abortion* infertility infant* suicide* suicidal overdose* anorexia bulimia disorder* dieting depression
    abuse~ abusive bullying torture~ gore gory graphic mutilation dismemberment amputation* decapitation* cannibalism
    violence cruelty genocide massacre* slavery trafficking kidnapping* abduction* stalking racism racist sexism sexist
    misogyny homophobia transphobia ableism slur* swearing swear profanity cursing cussing drug* alcohol alcoholism
    smoking addiction gambling cancer illness* disease* dementia plague* pandemic* surgery needle* vomit~ puke~ spider*
    insect* maggot* parasite* centipede* wasp* cockroach* clown* shark* drowning suffocation choking puppy* kitten*
    religion religious preaching amnesia brainwashing genderbend~ bender bashing horror terrorism divorce chemo
    starvation leech* multiverse emoji* instalove insta miscommunication misunderstanding* cheats cheater* vomiting
    stillborn suicides beheading* flaying gaslighting lynching* strangulation strangling mutilated overdosing alcoholic*
    drunkenness paedophile* pedophile* antisemitism bigotry fatphobia leukemia leukaemia alzheimers tumour* tumor*
    syringe* injection* tarantula* scorpion* roach* lice cult* heroin cocaine opioid* purging calorie* waterboarding
    whipping* flogging* humiliation blasphemy
""")
"""Words of things that are seldom named with distaste but to rule them out."""

SENSITIVE = GRAVE | words_of("""
    child children kid* baby* minor* mind eye non travel dash* dog* cat* pet* horse* animal* demon* ghost* war blood
    death* dying killing murder* cutting burning bug* doll* gun* possession grief drinking hospital* slave*
    affair* vampire* zombie* werewolf werewolves snake* rat* worm* reincarnation prophecy* harm~ funeral* shooting* sa
    explicit injury* wound* corpse* starving hanging execution* fire* crash* bee* ant* frog* teeth moth* hornet* tick*
    flea* mice mouse rodent* bat* bird* pigeon* crow* slug* snail* eel* jellyfish octopus* tentacle* crocodile* lizard*
    reptile* toad* beetle* locust* larva larvae mosquito* millipede* wolves serpent* cobweb* puppet* mannequin*
    scarecrow* skeleton* undead seance* exorcism* occult witchcraft dentist* dental doctors medical childbed ambulance*
    coma* seizure* stroke* infection* epidemic* virus* quarantine* lockdown* covid pus feces faeces poop snot mould mold
    fungus rot rotting fingernail* eyeball* guts entrails organs scars burns knife knives stabbing* firearm*
    gunfire bomb~ explosion* poison~ noose* heights cave* earthquake* flood~ tsunami* hurricane* tornado* wildfire*
    storms shipwreck* wreck* accident* famine* hunger homelessness poverty eviction* debt* prison* captivity
    imprisonment police interrogation* hostage* burial* buried coffin* graves graveyard* cemetery* autopsy* bereavement
    orphan* adoption abandonment neglect betrayal* breakup* jealousy wedding* marriage* proposal* prostitution brothel*
    harassment coercion hypnosis cigarette* tobacco vaping booze drunk* diet* shaming hunting slaughter butchery
    meat sacrifice* sermon* election* asylum* psychosis insanity madness jumpscare* kissing soulmate* resurrection*
""")
"""With those that come up in any talk of a story. Any other word can be a limit too, if it is plainly worded."""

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
    tissue* breakfast lunch dinner likely interesting important than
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
