"""Words that point to an end of a default axis. No rule acts on them: they tell `evidence` where to look.

Each stands for all its regular forms. "+" is the high end of the axis, and "-" the low one.
"""

TOPICS = {
    "pace+": """sprinting galloping hurtling zooming racing haste hurry rush speeding breakneck warp velocity
        acceleration swiftness briskness headway onward sooner cramming leapfrogging skipping fastforward expedite
        hasten gallop scamper headlong pellmell expeditious""",
    "pace-": """dawdling lingering dithering meandering detours sidequests tangents digressions errands setup buildup
        preamble preparations stalling idling rehashing recaps treadmill snail tortoise sloth glacier molasses stroll
        amble saunter loitering tarrying procrastination delays inertia stasis lull respite decompression savouring
        savoring interludes dillydally languor""",
    "action+": """brawls melees scuffles tussles bouts slugfests beatdowns gunfights gunfire artillery cannons cavalry
        barrage broadside onslaught assault invasion stabbing slashing parrying bashing smashing punching kicking
        bludgeoning cudgels maces axes blades katanas rifles pistols grenades missiles fireballs fists blows brawling
        duelling swordsmanship swashbuckling derring heroics pyrotechnics choreography tournaments joust wrestling
        boxing grappling pummelling clobbering thrashing walloping biffing rampage pursuit dogfights standoff
        hostilities bloodsport gladiator uppercut haymaker smiting berserker ruckus fracas rumble""",
    "action-": "truce ceasefire pacifism diplomacy sheathing nonviolence",
    "romance+": """lovers kisses smooches snogs pecks cuddles snuggles hugs caresses blushes swoons crushes suitors
        sweethearts boyfriend girlfriend fiance fiancee beau paramour admirer soulmate wooing courting ardour ardor
        amorous attraction infatuation smitten besotted lovestruck lovelorn lust desire cupid otp couple pairing
        wedding marriage betrothal proposal honeymoon rendezvous tryst dalliance fling liaison hookups makeouts
        canoodling cooing matchmaking flirtations jealousy heartthrob butterflies fluttering ogling romcom bedroom
        valentine date""",
    "romance-": "friendship friendzone celibacy colleagues coworkers",
    "humor+": """jester clown comedian buffoon goofball jokester prankster smartass japes drollery mirth merriment
        jollity frivolity zaniness quirkiness absurdism parody spoof farce lampoon standup sitcom bathos mugging
        winking smirks grins snorts guffaws cackles wheezing sass cheekiness mischief wry droll facetious jocular
        irreverence ribbing riffing horseplay capers lunacy ridiculousness fart innuendo tomfoolery daft leaven
        amusement""",
    "humor-": """solemnity sincerity earnestness gravity sobriety stoicism humorlessness sternness dourness
        stuffiness""",
    "mystery+": """conundrums ciphers codes omens portents prophecy suspects culprit alibi breadcrumbs obfuscation
        obscurity opacity evasiveness coyness caginess mystique mystification bewilderment confusion unexplained
        unanswered unsolved unresolved unknowable inscrutable speculation theorising theorizing theories deduction
        detective sleuth mastermind hooded masked shadowy murky redacting concealment withholding secretive schemes
        plotting disappearance brainteaser knotty labyrinthine perplexing puzzlement tinfoil decoder corkboard""",
    "mystery-": """reveals revelations explanation spoilers telegraphing signposting predictability obviousness
        transparency disclosure closure clarification upfront unmasking divulging simplify""",
    "darkness+": """viscera entrails guts flaying dismemberment mutilation butchery slaughter massacres genocide
        executions corpses casualties atrocity wretchedness woe anguish agony torment desolation devastation depravity
        sadism savagery viciousness ruthlessness nastiness ugliness harshness terror nightmares abyss calamity
        catastrophes heartbreak bereavement mourning funerals famine plague slavery abuse cynicism pessimism morbidity
        depression sorrow unforgivable monstrous horrid ghastly hellish blacker frighten terrify horrify disturb
        unsettle traumatise traumatize chilling wrenching""",
    "darkness-": """sunlight rainbows puppies kittens unicorns marshmallow cosiness coziness sweetness kindness
        gentleness softness niceness cheerfulness brightness comfort solace mercy reprieve consolation innocence disney
        fairytale nursery picnic cuddly harmless unscathed""",
    "dialogue+": """pleasantries chinwag jawing gabbing blabbing babbling yammering chattering wittering gossip
        squabbling quarrels haggling negotiations meetings councils briefings lectures sermons soliloquy oratory parley
        interrogation interview utterances remarks rejoinders quotes transcript podcast screenplay aloud verbal vocal
        loquacious garrulous chatterbox windbag voices palaver discourse""",
    "dialogue-": "taciturn mute mime wordless speechless unspoken laconic tightlipped reticent hush monosyllabic",
    "description+": """brushstrokes architecture furniture furnishings upholstery curtains drapes wallpaper carpets
        tapestries decor outfits clothing costumes gowns robes wardrobe embroidery foliage hedgerows flora botanical
        vegetation moss sunsets sunrises vistas panoramas weather geography topography terrain scents aromas textures
        colours colors hues appearance portraits fresco travelogue catalogue inventory thesaurus ornamentation
        embellishment flourishes depiction visualisation picture image senses environment locale backdrop cityscape
        interiors""",
    "description-": "void vacuum featureless faceless blankness sparseness minimalism",
}
"""Words that are nearly always about their axis."""

HINTS = {
    "pace+": """fast quick rapid speed sprint race hurtle zoom whizz blitz dash bolt skip jump leap cram squeeze
        compress condense summary summarise summarize montage recap synopsis outline blink blur sudden instant whirl
        dizzy lightning rocket bullet turbo throttle accelerator gas gear advance forward progress move movement happen
        event development momentum along proceed arrive kick tighten faster quicker overnight barrel wrap resume reach
        destination quickly soon abridge breakthrough earned steady ahead wriggle plot""",
    "pace-": """slow drag crawl inch creep plod trudge wander meander dawdle linger dwell stall stuck idle turtle
        glacial syrup mud tar pad filler prologue prepare shopping travel journey trek postpone wait patience patient
        forever eternity nowhere circle loop rehash repeat stretch milk breathe breath rest pause settle savour savor
        digest absorb process simmer marinate unfold sink brake decompress recover aftermath halt parked stationary
        frozen limbo slower gradual arc week month year update installment instalment rate since retire semester cover
        cross wheel quest training calendar grandchildren overstay""",
    "action+": """action fight fought battle combat duel war warrior attack strike hit punch kick stab slash smash
        crush swing shoot shot gun bullet laser bomb blast explode explosion boom sword spear dagger knife arrow weapon
        knuckle steel army troop soldier enemy monster beast boss arena spar wrestle scrap clash raid ambush siege
        charge chase escape stunt crash wreck smackdown throwdown swordsman unsheathe pulse physical kinetic bash
        clobber slay hack parry dodge showdown confrontation battlefield thrill adrenaline ass butt firepower mech
        swordplay tank lance bandit assassin karate kung brawler punchy hunt skirmish bloodshed violence warfare
        unleash orc goblin wolves skeleton zombie spell head fire draw loose kill dragon guard""",
    "action-": "peace peaceful pacifist sheathe sheathed holster sit sitting tea",
    "romance+": """romance romantic love embrace flirt pine yearn pair ship shipper husband wife marry propose
        engagement courtship woo seduce confess confession heart heartbeat flutter gaze stare glance lips tender
        affection spark chemistry intimate bed together darling candlelit moonlit lovey mushy sappy jealous triangle
        harem horny thirst abs canoodle rom soap kith mate bond dance bride groom beloved affair attachment fondness
        feeling swoony trope endgame hand knee beauty fall falling rival dinner cheek widower subtext sweet fade
        eye""",
    "romance-": "platonic friend single celibate sibling roommate apart",
    "humor+": """humor humour joke funny fun comedy comic comedic laugh giggle chuckle smile gag pun quip wit witty
        wisecrack zinger punchline snark sarcasm sarcastic silly goofy goof fool prank antic absurd absurdity
        ridiculous skit sketch cartoon slapstick pratfall toilet meme wink cheeky tease playful levity amuse wacky
        quirky haha joking lighthearted irreverent hilarity wheeze crack romcom jest whimsical lol hilarious comical
        bard sidekick routine aside banana tickle bit crackhead eyeroll lighten""",
    "humor-": """serious solemn sober earnest sincere grave stern stiff stoic dour dry straight funeral textbook
        lecture sermon humorless humourless unsmiling dignity""",
    "mystery+": """mystery mysterious secret puzzle riddle enigma clue hint twist suspicion suspense guess theory
        theorize theorise speculate wonder question unknown unsaid uncertain uncertainty doubt ambiguous vague cryptic
        coy withhold hide hidden conceal mask stranger conspiracy investigate whodunit killer misdirection mislead
        herring confuse lost baffle bewilder maze labyrinth tangle thread spreadsheet flowchart surprise unexpected
        curveball intrigue fog deduce solve shock clueless vanish identity traitor tease mystify oblique obscure
        evasive piece case cliffhanger know card sleeve smoke mirror symbol agenda motive letter follow track figure
        box past why who""",
    "mystery-": """answer explain disclose spoil telegraph obvious predict predictable foresee clear clarity clarify
        plain plainly transparent straightforward spell spoon resolve resolution solution truth signpost announce
        unmask spill tell admit confirm divulge uncover name share happened""",
    "darkness+": """dark grim bleak gloom grit horror scare fear dread creepy menace threat evil cruel brutal vicious
        ruthless savage harsh ugly nasty tragic tragedy death die died dying dead kill murder body bodies gore blood
        bleed wound scar maim mutilate dismember torture suffer pain hurt misery miserable grief mourn sad cry tears
        sob weep depress despair hopeless trauma loss lose cost price sacrifice consequence stake betray starve victim
        sick stomach queasy nauseous therapy devastate wreck ruin teeth bite edgy morally grey gray sinister wicked
        doom nihilism cynical unsettling haunt horrifying awful corruption harrowing merciless unforgiving casualty
        peril grave bleaker grimdark distress upset villain poison flinch rock bottom punch chill black real war
        break""",
    "darkness-": """light bright sun sunny sunshine puppy candy sugar cotton fluff cosy cozy comfy warm soft gentle
        kind nice sweet cute wholesome innocent happy happiness joy cheer hope hopeful optimism uplift heal safe
        survive win victory relief kid kiddie children childish bedtime pg sanitize sanitise tame glove polite neat
        tidy decent""",
    "dialogue+": """dialogue dialog conversation converse talk speak spoke spoken speech say said chat chatter banter
        argue argument debate discuss discussion bicker monologue exchange mouth tongue quotation line loud communicate
        interact reply yap yak gab blab babble blather natter prattle jabber ramble script radio hear listen call utter
        word phone rapport repartee talkative chime recite hello goodbye comma sentence brief blah tell""",
    "dialogue-": "silent silence quiet grunt nod shut telepathic introspection",
    "description+": """describe description descriptive detail imagery imagine visual visualize visualise look paint
        scenery landscape setting surroundings location place room building tapestry clothes dress fabric button hair
        face food meal feast menu dish sky cloud tree leaf leaves forest mountain flower grass smell sound taste
        sensory vivid lush rich adjective adverb metaphor simile prose paragraph catalog list tour brochure
        encyclopedia atmosphere ambience ambiance immerse ornate flowery purple specifics view jaw eyes expression
        brand sight shape material garden street city sketch depict render elaborate passage size feature physical
        physically concrete ground orient show shown see species creature armor armour word page world ruins spell
        kitchen imagination flesh sort""",
    "description-": "blank empty bare sparse floating blind abstract generic skeleton sketchy minimal lean stark",
}
"""Words that may be."""
