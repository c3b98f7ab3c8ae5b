# An example story, to read and then to overwrite with your own. Every key is optional.
title: Early Returns

# The brief: what `readerloop check` holds a plan against.
themes: [secrets, duty, grief, forgiveness]
emotion:
  resolution_emotion: peace
  waypoints:  # position runs from 0, the first chapter, to 1, the last
    - {position: 0.1, emotion: unease}
    - {position: 0.5, emotion: grief}
    - {position: 0.85, emotion: fear}
constraints:
  min_scenes: 3
  max_scenes: 48
  banned_words: [suddenly, somehow, destiny]
  banned_topics: [torture, time travel]

# What is true, whatever a reader asks for. `since` is the chapter from which it holds.
canon:
  - The glacier above Sankt Orsola is called the Aunt
  - Whatever goes into the crevasse called the Slot is due out at the snout sixty years later
  - The Office of Returns weighs every deposit and enters it in the register
  - A deposit unclaimed for thirty days is read aloud in public
  - Burgl Prantl died in the Slot thirty years ago, with Kasimir Haas holding her rope
  - At nine years old Oda posted a letter to her mother in the Slot
  - The Hotel Bellevue stands in the gorge directly below the snout
  - {id: porter, statement: Benno spent eleven years carrying early parcels back up the mountain, since: 7}
  - {id: lake, statement: A lake is growing inside the glacier, since: 10}
  - {id: holes, statement: Half the town has used private crevasses to dodge the fee, since: 18}
  - {id: knife, statement: Burgl cut the rope herself to save Kasimir, since: 27}
  - {id: flood, statement: The flood destroyed the hotel and the lower town, since: 37}

# A character who is dead `since: 3` dies in chapter 3, and cannot act from chapter 4 on.
characters:
  - name: Oda Prantl
    aliases: [Oda]
    attributes: {age: 39, eyes: brown, job: deputy registrar}
    relations: {mother: Burgl Prantl, mentor: Benno Zwick}
  - name: Burgl Prantl
    aliases: [Burgl]
    status: dead
    attributes: {job: weighing clerk, hand: left}
    relations: {daughter: Oda Prantl}
  - name: Benno Zwick
    aliases: [Benno]
    status: dead
    since: 3
    attributes: {age: 74, job: registrar}
    relations: {deputy: Oda Prantl}
  - name: Kasimir Haas
    aliases: [Kasimir, Butterfingers]
    status: dead
    since: 20
    attributes: {age: 66, eyes: blue, job: dishwasher}
    relations: {granddaughter: Pia Haas, employer: Philomena Gasser}
  - name: Philomena Gasser
    aliases: [Philomena, the Mayor]
    attributes: {age: 71, hair: auburn, job: mayor and hotelier}
    relations: {husband: Lorenz Gasser}
  - name: Lorenz Gasser
    aliases: [Lorenz]
    attributes: {age: 73, job: bandmaster}
    relations: {wife: Philomena Gasser}
  - name: Ilyas Demirel
    aliases: [Ilyas]
    attributes: {age: 42, eyes: black, job: insurance assessor}
  - name: Pia Haas
    aliases: [Pia]
    attributes: {age: 12, hair: red, job: office runner}
    relations: {grandfather: Kasimir Haas}

# What may adapt to a reader, each from 0 to 1, with your default. The long form adds limits and your readers' words.
axes:
  pace: 0.5
  action: 0.45
  romance: 0.45
  humor: {default: 0.55, more: [funnier, more jokes], less: [too jokey, too flippant]}
  mystery: 0.55
  darkness: {default: 0.45, min: 0.0, max: 1.0, more: [bleaker, grimmer], less: [too bleak, too grim]}
  dialogue: 0.5
  description: 0.5

# Kinds of chapter. A reader's wish can hold in just one: "more jokes in the hotel chapters".
contexts: [office, glacier, hotel]

# Open questions that a reader may be waiting on, and the chapter that raises each.
threads:
  - {id: letter, opens: 1, summary: What Oda wrote to her mother the day before the fall}
  - {id: rope, opens: 1, summary: Why the best guide in the valley came home with half a rope}
  - {id: timetable, opens: 1, summary: Why a glacier that has always been punctual is running early}
  - {id: rucksack, opens: 4, summary: Why Benno died climbing with other people's parcels on his back}
  - {id: tuba, opens: 4, summary: Who threw the bandmaster's tuba down a crevasse}
  - {id: sale, opens: 4, summary: Why the Mayor is in such a hurry to sell the hotel}
  - {id: lake, opens: 10, summary: Where the missing meltwater is and when it will come down}
  - {id: courtship, opens: 13, summary: Whether Oda and Ilyas will ever say anything that is off the record}
  - {id: pension, opens: 16, summary: Why the orphan's pension that raised Oda hangs on a single signature}
  - {id: notebook, opens: 22, summary: What Burgl went down the Slot to measure}

# Chapter n is the nth scene. `events` say who acts and what changes, and are held against the characters above.
outline:
  scene_count: 40
  arcs:
    - theme: secrets on deposit
      progression: A town that posts its secrets sixty years into the future starts getting them back
      scenes:
        - title: Nineteen Years Early
          context: office
          objective: Oda books in the morning's returns and finds a biscuit tin that is due in nineteen years
          conflict: The timetable has been right since 1740, and the tin's owner is alive and waiting at the counter
          beats:
            - action: Oda works out that at this rate her own letter will be out by autumn
            - action: Kasimir brings the lunch, and she thanks the tray, as she has since he came home with half a rope
          events: [{kind: acts, entity: Oda}, {kind: acts, entity: Kasimir}]
        - title: A Clerical Error
          context: hotel
          objective: Oda reports the tin to the council over dinner at the Bellevue
          conflict: Every councillor has something in the ice and was counting on being dead
          beats:
            - action: The council votes, five to nil, that the glacier is on time
            - action: Benno leaves his dumpling, kisses Oda on the forehead and asks for his boots
          events: [{kind: acts, entity: Oda}, {kind: acts, entity: Philomena}, {kind: acts, entity: Benno}]
        - title: The Registrar Goes Up
          context: glacier
          objective: Oda follows a lantern up the Aunt at two in the morning
          conflict: Benno is seventy-four, loaded like a mule, and refuses to put anything down
          beats:
            - action: She catches up with him sitting on a boulder, in sight of the Slot
            - action: He tells her to mind the wet ones, checks his watch, and dies
          events:
            - {kind: acts, entity: Oda}
            - {kind: acts, entity: Benno}
            - {kind: status, entity: Benno, value: dead}
        - title: Effects of the Deceased
          context: office
          objective: Oda lists the contents of Benno's rucksack, which are fourteen parcels that belong to other people
          conflict: The Mayor wants the list lost until she has sold the hotel
          beats:
            - action: Philomena offers Oda the Registrar's hat in return for a quiet summer
            - action: Pia wheels in a flattened tuba that appears nowhere in the register
          events: [{kind: acts, entity: Oda}, {kind: acts, entity: Philomena}, {kind: acts, entity: Pia}]
        - title: The Man from the Mutual
          context: hotel
          objective: Ilyas Demirel arrives to certify the Bellevue safe for its buyers
          conflict: He walks in on the funeral tea, where everyone is so helpful that he extends his stay
          beats:
            - action: Lorenz recognises the tuba that he has mourned for forty-four years, and swears to find the culprit
            - action: Ilyas asks why the stream is so low in the hottest June on record
          events: [{kind: acts, entity: Ilyas}, {kind: acts, entity: Lorenz}]
        - title: Finder's Fee
          context: hotel
          objective: Oda traces a trade in early parcels to the hotel's boot room
          conflict: The dealer is her own runner, who is twelve and keeps better books than the Office
          beats:
            - action: Pia explains that she is saving up to buy her grandfather a town where people say good morning
            - action: Oda confiscates the accounts and, after a struggle, corrects the arithmetic
          events: [{kind: acts, entity: Oda}, {kind: acts, entity: Pia}]
        - title: Two Hundred and Six Ascents
          context: glacier
          objective: Oda finds Benno's hut and eleven years of worn-out boots
          conflict: The man who taught her that the register is sacred was posting early parcels back in by night
          beats:
            - action: His tally on the wall shows three parcels in the first year and ninety in the last
            - action: Under it he has written that people deserve the time they paid for
          events: [{kind: acts, entity: Oda}]
        - title: Notice to Depositors
          context: office
          objective: Oda must choose between Benno's kindness and Benno's rules
          conflict: A true timetable will start the thirty days running on every secret in town
          beats:
            - action: She pins up the true timetable
            - action: By noon the baker has proposed, the notary has fled, and a brick has come through the window, labelled
          events: [{kind: acts, entity: Oda}, {kind: acts, entity: Philomena}]

    - theme: duty and the wet parcels
      progression: The scandal turns out to be a symptom, and Oda needs the one man she has sworn to ignore
      scenes:
        - title: Mind the Wet Ones
          context: glacier
          objective: Oda and Ilyas sort a week of returns at the snout
          conflict: He wants the labels for his report, and she is sworn to keep them private
          beats:
            - action: They settle on his reading the weights while she holds her thumb over the names
            - action: The earliest parcels are all soaked through, and one has been nibbled by something that swims
          events: [{kind: acts, entity: Oda}, {kind: acts, entity: Ilyas}]
        - title: Beetroot
          context: glacier
          objective: They pour forty litres of beetroot juice down the Slot and wait for it below
          conflict: Ilyas is afraid of heights, and the stream stays clear for three days
          beats:
            - action: Lying flat from fright, he hears water lapping under the ice
            - action: He puts the missing melt at two hundred thousand tonnes, somewhere above the dining room
          events: [{kind: acts, entity: Oda}, {kind: acts, entity: Ilyas}]
        - title: Lake View
          context: hotel
          objective: Oda asks the council to clear the lower town
          conflict: The council takes the lake for a trick to get them out of their houses while their parcels arrive
          beats:
            - action: Philomena allows one borehole, provided that they can say exactly where
            - action: Oda notices that the Mayor has moved her own bed to the attic
          events: [{kind: acts, entity: Oda}, {kind: acts, entity: Philomena}]
        - title: The First Reading
          context: office
          objective: The thirty days run out on a parcel, and Oda has to read it from the steps
          conflict: The whole town comes, with cushions, and she could stop it by losing one page
          beats:
            - action: It is the midwife's list of the babies she lost, each with the name she gave it privately
            - action: The crowd goes home ashamed, and somebody leaves soup at the midwife's door
          events: [{kind: acts, entity: Oda}, {kind: acts, entity: Pia}]
        - title: Long Division
          context: office
          objective: Oda and Ilyas plot the path of every wet parcel, since the paths must cross at the lake
          conflict: The lines refuse to meet, and each politely suspects the other's sums
          beats:
            - action: By dawn they have located the lake in Italy
            - action: He initials her margin, and she files the page under Pending
          events: [{kind: acts, entity: Oda}, {kind: acts, entity: Ilyas}]
        - title: An Inquiry in B Flat
          context: hotel
          objective: Lorenz assembles the surviving bandsmen in the lounge to unmask the tuba's murderer
          conflict: All of them had a motive, and they are tactless about what it was
          beats:
            - action: Lorenz learns at seventy-three that he has always played flat
            - action: Kasimir, clearing cups, remarks that those dents were made on the north side, far from the Slot
          events: [{kind: acts, entity: Lorenz}, {kind: acts, entity: Kasimir}]
        - title: The Dry Hole
          context: glacier
          objective: Oda drills at her best guess, with the fire brigade's boiler and the town looking on
          conflict: Kasimir sends word that it is the wrong place, and she leaves the note folded
          beats:
            - action: Ninety metres down, the drill strikes rock
            - action: The brigade takes its boiler home, and the sale is fixed for the end of September
          events: [{kind: acts, entity: Oda}, {kind: acts, entity: Philomena}]
        - title: Clause Nine
          context: office
          objective: Ilyas shows Oda the Mutual's old file on her mother
          conflict: It is thirty years of her bread and schooling, and he thinks that the claim was false
          beats:
            - action: The pension was payable for another's negligence, and void for any act of the deceased
            - action: Kasimir signed that he was drunk, and the hotel's bar book has him down for a lifetime of milk
          events: [{kind: acts, entity: Oda}, {kind: acts, entity: Ilyas}]

    - theme: grief, thirty years late
      progression: Oda gains a guide, loses him, and learns from the ice what he did for her
      scenes:
        - title: The Scullery
          context: hotel
          objective: Oda speaks to Kasimir for the first time since she was nine
          conflict: She wants the truth about the rope, and he will discuss only ice
          beats:
            - action: He says that he was drunk, in the very words of the form
            - action: She picks up a cloth and dries four hundred plates, and he agrees to look at her map
          events: [{kind: acts, entity: Oda}, {kind: acts, entity: Kasimir}]
        - title: Private Arrangements
          context: office
          objective: Kasimir shows why the lines on the map miss each other
          conflict: Half the town has dodged the fee by using crevasses of its own, so Oda's starting points are fiction
          beats:
            - action: He draws thirty-one holes from memory, among them the Widow, the Curate and Second Thoughts
            - action: Oda sees that she can find the lake only if people own up to what they dropped, and where
          events: [{kind: acts, entity: Oda}, {kind: acts, entity: Kasimir}, {kind: acts, entity: Ilyas}]
        - title: Butterfingers
          context: glacier
          objective: Kasimir leads a survey of the holes, on his first day on the ice in thirty years
          conflict: To cross the icefall Oda has to tie on to him
          beats:
            - action: He moves over the ice like a man back in his own kitchen, and she catches herself laughing
            - action: Pia, forbidden to come, follows them to see her grandfather be good at something
          events: [{kind: acts, entity: Oda}, {kind: acts, entity: Kasimir}, {kind: acts, entity: Pia}]
        - title: Fifty Minutes
          context: glacier
          objective: A snow bridge drops Pia into the Curate, and Oda goes down after her
          conflict: The anchor melts out, which leaves both of them hanging from one old man
          beats:
            - action: Kasimir holds for fifty minutes, calling down all the while for Oda to leave her knife alone
            - action: They climb out to find him dead, heels dug in, and have to open his hands finger by finger
          events:
            - {kind: acts, entity: Oda}
            - {kind: acts, entity: Pia}
            - {kind: acts, entity: Kasimir}
            - {kind: status, entity: Kasimir, value: dead}
        - title: Good Morning
          context: hotel
          objective: The town holds a wake for a man it has snubbed for three decades
          conflict: Everyone now remembers having been rather fond of him, and Pia has kept books on that too
          beats:
            - action: Pia reads out who last greeted him, with dates
            - action: Oda, whose date is the Tuesday before last, takes her home and makes up the spare bed
          events:
            - {kind: acts, entity: Pia}
            - {kind: acts, entity: Oda}
            - {kind: relation, entity: Pia, key: guardian, value: Oda Prantl}
        - title: One Satchel, Canvas
          context: glacier
          objective: Oda takes the dawn shift at the snout so as to avoid being comforted
          conflict: The ice has reached her mother's year
          beats:
            - action: Burgl's satchel comes out with a notebook inside, frozen into a brick
            - action: Oda, who has always believed that her mother went down after the letter, is sick behind a rock
          events: [{kind: acts, entity: Oda}]
        - title: A Page an Hour
          context: office
          objective: Ilyas thaws the notebook with blotting paper and the office iron
          conflict: Oda expects an accusation on every page
          beats:
            - action: It holds six years of soundings, and the first sketch of a pond inside the ice
            - action: The last entry reads, Showed P.G., who says bring proof
          events: [{kind: acts, entity: Ilyas}, {kind: acts, entity: Oda}]
        - title: Bring Proof
          context: hotel
          objective: Oda climbs to the attic and lays the notebook on the Mayor's quilt
          conflict: Philomena had just borrowed for the new wing, and only meant to gain a season
          beats:
            - action: Philomena admits that the sale is to pay for rebuilding the town uphill, so that she need never say why
            - action: Oda asks who will be asleep in the hotel by then, and gets the figure for full occupancy
          events: [{kind: acts, entity: Oda}, {kind: acts, entity: Philomena}]

    - theme: forgiveness as a form of surveying
      progression: The lake can be found only by confession, and Oda has to go first
      scenes:
        - title: Recalled
          context: hotel
          objective: Ilyas refuses to sign the certificate
          conflict: The Mutual orders him home, with his findings on an old pension that it would like repaid
          beats:
            - action: He resigns by telegram and, at so much a word, allows himself one adjective
            - action: Philomena, to her own surprise, tears up his bill
          events: [{kind: acts, entity: Ilyas}, {kind: acts, entity: Philomena}]
        - title: Item 4,417
          context: glacier
          objective: The Aunt gives back Burgl Prantl
          conflict: The rules call for an officer to take the particulars, and there is only the one
          beats:
            - action: Oda takes the particulars of a woman five years younger than herself
            - action: There is a metre of rope at the waist, and an open knife in the left hand
          events: [{kind: acts, entity: Oda}, {kind: acts, entity: Ilyas}]
        - title: The Other Half
          context: office
          objective: Pia brings the rope that her grandfather kept under his bed, and the ends match
          conflict: To clear his name is to void the pension, and Oda will owe the Mutual her whole childhood
          beats:
            - action: Burgl cut it as he was dragged to the edge, and he called himself a drunk so that her child would eat
            - action: Oda corrects the register in ink and sends the Mutual a copy
          events: [{kind: acts, entity: Pia}, {kind: acts, entity: Oda}]
        - title: Form 12
          context: office
          objective: Oda opens a counter for voluntary declarations of what went down which hole
          conflict: In four days her only caller wants the lavatory
          beats:
            - action: The stream stops altogether
            - action: Pia points out that Oda is asking the town for something that she has yet to try herself
          events: [{kind: acts, entity: Oda}, {kind: acts, entity: Pia}]
        - title: Declarations
          context: hotel
          objective: At the harvest supper Oda stands on a chair and declares one letter, eleven grams
          conflict: It said, I hope you fall in, and the room is silent for a very long time
          beats:
            - action: Philomena rises and declares one warning, ignored, and one tuba, north side, on the eve of her wedding
            - action: They go on until four in the morning, with Ilyas asking each sinner for a grid reference
          events: [{kind: acts, entity: Oda}, {kind: acts, entity: Philomena}, {kind: acts, entity: Ilyas}]
        - title: Where the Lines Cross
          context: glacier
          objective: The town pegs out its three hundred confessions in washing line
          conflict: People who are hardly on speaking terms have to hold opposite ends
          beats:
            - action: The tuba's line settles it, and Lorenz observes that this is the first time it has been exactly right
            - action: The drill strikes water, and it comes up pink with beetroot
          events: [{kind: acts, entity: Oda}, {kind: acts, entity: Lorenz}]
        - title: The Remainder
          context: office
          objective: Oda and Ilyas work out how soon the pumps will empty the lake
          conflict: The pumps need forty days, and the ice will hold for about nine
          beats:
            - action: Each checks the other's sums, hoping for the first time to find a mistake
            - action: He asks what else is filed under Pending, and she shows him
          events:
            - {kind: acts, entity: Oda}
            - {kind: acts, entity: Ilyas}
            - {kind: relation, entity: Oda, key: sweetheart, value: Ilyas Demirel}
        - title: Perfectly Safe
          context: hotel
          objective: Philomena cancels the sale and orders the lower town cleared
          conflict: Having confessed, the town feels that it has been let off, and stays put
          beats:
            - action: The Mayor tells the whole truth for an hour and is warmly applauded
            - action: Eleven people leave, out of six hundred
          events: [{kind: acts, entity: Philomena}, {kind: acts, entity: Oda}]

    - theme: duty, and what is worth keeping
      progression: The most truthful woman in the valley saves it with a lie, and her letter comes back
      scenes:
        - title: Overdue
          context: glacier
          objective: Oda and Pia read the gauge in a night of warm rain
          conflict: The nine days have shrunk to one, and another true warning will move nobody
          beats:
            - action: Oda's letter slides out of the ice at her feet, and she pockets it sealed
            - action: Pia recalls the only thing that ever got the whole town out of doors, with cushions
          events: [{kind: acts, entity: Oda}, {kind: acts, entity: Pia}]
        - title: The Secret Diary of Benno Zwick
          context: hotel
          objective: Oda announces that Benno opened every parcel, and that his notes will be read at six on the high meadow
          conflict: The diary is an invention, Benno's good name is the price, and she has never told a lie
          beats:
            - action: She does it so badly that everyone assumes the contents must be dreadful
            - action: Philomena faints on purpose, and by five the bedridden are being carried uphill at their own request
          events: [{kind: acts, entity: Oda}, {kind: acts, entity: Philomena}]
        - title: What One Person Can Carry
          context: office
          objective: Oda has Benno's rucksack, twenty minutes and two centuries of the register
          conflict: Pia's head count is one short
          beats:
            - action: Oda leaves the register on its shelf and runs to the bandroom, where Lorenz is sulking with his hearing aid off
            - action: He comes on condition that the tuba does, and it goes in the rucksack
          events: [{kind: acts, entity: Oda}, {kind: acts, entity: Pia}, {kind: acts, entity: Lorenz}]
        - title: The Reading
          context: glacier
          objective: On the meadow beside the ice, Oda must hold six hundred people with a blank book
          conflict: The lake is late, it is raining, and the back rows are starting for home
          beats:
            - action: She reads out of her head every kindness she has seen across the counter, with names, and they stay for theirs
            - action: When those run out she begins on Kasimir, and the ground starts to hum
          events: [{kind: acts, entity: Oda}, {kind: acts, entity: Ilyas}]
        - title: All Returns
          context: glacier
          objective: The Aunt delivers everything at once
          conflict: They can only stand and watch it take their houses
          beats:
            - action: Sixty years of parcels go through the Bellevue by the front door and leave by the terrace
            - action: Pia counts heads twice, and the books balance
          events: [{kind: acts, entity: Pia}, {kind: acts, entity: Oda}]
        - title: Vacancies
          context: hotel
          objective: The town digs out what is left of the hotel, in a valley papered with its secrets
          conflict: Anyone could read anything, and the Mutual's bill for the pension has arrived on time
          beats:
            - action: People hand each other their pages face down, and a soup tureen goes round for the bill
            - action: Philomena sets off to tell the magistrate, and Lorenz carries her case, humming flat
          events: [{kind: acts, entity: Philomena}, {kind: acts, entity: Lorenz}]
        - title: Good Morning, Kasimir
          context: glacier
          objective: They set three stones where the snout used to be, beside the path to the new town
          conflict: Oda must own up to slandering Benno, and Pia has yet to forgive anybody
          beats:
            - action: The town informs Oda that it guessed around the second page, but wanted to hear the rest
            - action: Each person going by says good morning to the third stone, and after the hundredth Pia shuts her book
          events: [{kind: acts, entity: Oda}, {kind: acts, entity: Pia}]
        - title: Claimed
          context: office
          objective: In a shed with a new sign, on the thirtieth day, Oda claims her letter
          conflict: She posted eleven grams and it weighs twelve, and her mother was on the scales that day
          beats:
            - action: Inside is a slip in Burgl's writing, By now you will be 69 and sorry. I knew by teatime. Wear a vest
            - action: Oda enters it as thirty years early, changes that to on time, and goes home to supper
          events: [{kind: acts, entity: Oda}]

  emotion_trajectory:
    - {position: 0.0, emotion: amusement}
    - {position: 0.1, emotion: unease}
    - {position: 0.3, emotion: curiosity}
    - {position: 0.5, emotion: grief}
    - {position: 0.72, emotion: hope}
    - {position: 0.87, emotion: fear}
    - {position: 1.0, emotion: peace}
