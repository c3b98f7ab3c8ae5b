# Model-labelled. This novel is held out from the development of the rules.
title: Treasure Island
characters:
  - {name: Jim Hawkins, aliases: [Jim, Hawkins], attributes: {sex: male}}
  - {name: Doctor Livesey, aliases: [Livesey], attributes: {sex: male, eyes: black}}
  - {name: Squire Trelawney, aliases: [Trelawney, Mr. Trelawney], attributes: {sex: male}}
  - {name: Captain Smollett, aliases: [Smollett], attributes: {sex: male}}
  - {name: Long John Silver, aliases: [Silver, Long John, John Silver, Barbecue], attributes: {sex: male}}
  - {name: Ben Gunn, aliases: [Benjamin Gunn, Gunn, Ben], attributes: {sex: male}}
  - {name: Abraham Gray, aliases: [Gray], attributes: {sex: male}}
  - {name: Black Dog, attributes: {sex: male}}
  - {name: Tom Morgan, aliases: [Morgan], attributes: {sex: male, hair: gray}}
  - {name: Dick, attributes: {sex: male}}
  - {name: Mr. Dance, aliases: [Dance], attributes: {sex: male}}
  - {name: Flint, attributes: {sex: male}, status: dead}
  - {name: Captain Flint, aliases: [Cap’n Flint], attributes: {species: parrot}}
  - {name: Billy Bones, aliases: [Bones, Billy, Bill], attributes: {sex: male}, status: dead, since: 3}
  - {name: Pew, attributes: {sex: male}, status: dead, since: 5}
  - {name: Mr. Arrow, aliases: [Arrow], attributes: {sex: male}, status: dead, since: 10}
  - {name: Alan, attributes: {sex: male}, status: dead, since: 14}
  - {name: Tom Redruth, aliases: [Redruth], attributes: {sex: male}, status: dead, since: 18}
  - {name: Joyce, attributes: {sex: male}, status: dead, since: 21}
  - {name: Job Anderson, aliases: [Anderson, Job], attributes: {sex: male}, status: dead, since: 21}
  - {name: Hunter, attributes: {sex: male}, status: dead, since: 22}
  - {name: O’Brien, attributes: {sex: male}, status: dead, since: 25}
  - {name: Israel Hands, aliases: [Hands, Israel, Mr. Hands], attributes: {sex: male}, status: dead, since: 26}
  - name: George Merry
    aliases: [Merry, George]
    attributes: {sex: male, eyes: yellow, age: 35}
    status: dead
    since: 33
  - {name: Hispaniola}
  - {name: the jolly-boat, aliases: [jolly-boat], status: destroyed, since: 17}
  - {name: the coracle, aliases: [coracle], status: destroyed, since: 24}
